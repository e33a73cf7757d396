//! The Fabric model, the built-in Fabrics and admission.
