//! Values that are looked up by type, so that this crate need not know them.

use std::{any::Any, sync::Arc};

/// At most one value of each type.
#[derive(Clone, Default)]
pub(crate) struct Extensions(Vec<Arc<dyn Any + Send + Sync>>);

impl Extensions {
    pub(crate) fn insert<T: Any + Send + Sync>(&mut self, value: Arc<T>) {
        self.0.retain(|old| !old.is::<T>());
        self.0.push(value);
    }

    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }
}

/// What a pipeline runs against, such as the target Fabric.
#[derive(Clone, Default)]
pub struct Context(Extensions);

impl Context {
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers `value` to every step, in place of any earlier `T`.
    pub fn with<T: Any + Send + Sync>(self, value: T) -> Self {
        self.with_shared(Arc::new(value))
    }

    /// Like [`Self::with`], for a `T` that the caller goes on using.
    pub fn with_shared<T: Any + Send + Sync>(mut self, value: Arc<T>) -> Self {
        self.0.insert(value);
        self
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get()
    }
}
