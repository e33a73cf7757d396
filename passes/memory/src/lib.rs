//! The MemoryCommunication generator.
