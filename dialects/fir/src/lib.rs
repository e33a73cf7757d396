//! The scalar part of Flang's FIR.
