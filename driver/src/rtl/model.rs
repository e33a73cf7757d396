//! The pins of a built model. `harness.cpp` is the other side, and declares the same structures.

#![allow(unsafe_code)]

use std::{
    ffi::{CStr, CString, c_char, c_void},
    os::unix::ffi::OsStrExt,
    path::Path,
    ptr,
};

use anyhow::{Context, Result, bail};
use libloading::Library;

#[repr(C)]
#[derive(Default)]
pub(super) struct Inputs {
    /// A configuration word or an argument.
    pub data: u64,
    /// A configuration address, or the number of an argument or a result.
    pub address: u32,
    pub reset: bool,
    pub config_valid: bool,
    pub argument_valid: bool,
    pub launch: bool,
}

#[repr(C)]
#[derive(Default)]
pub(super) struct Outputs {
    pub result_data: u64,
    pub trap_unit: u32,
    pub trap_cause: u8,
    pub done: bool,
    pub active: bool,
    pub trap: bool,
}

/// The pins of one bank. Memory drives `rdata`, `ready` and `error`, and the Fabric the rest.
#[repr(C)]
#[derive(Clone, Default)]
pub(super) struct Bank {
    pub word: u64,
    pub wdata: u64,
    pub rdata: u64,
    pub mask: u8,
    pub valid: bool,
    pub write: bool,
    pub ready: bool,
    pub error: bool,
}

/// Null, or a message that lasts until the next call.
type Status = *const c_char;
type Open = unsafe extern "C" fn(*mut *mut c_void, *const c_char) -> Status;
type Tick = unsafe extern "C" fn(*mut c_void, &Inputs, *mut Bank, &mut Outputs) -> Status;
type Finish = unsafe extern "C" fn(*mut c_void) -> Status;
type Free = unsafe extern "C" fn(*mut c_void);

pub(super) struct Model {
    /// Null once a call has failed. The model is then left as it is, since its state is unknown.
    instance: *mut c_void,
    banks: Box<[Bank]>,
    tick: Tick,
    finish: Finish,
    free: Free,
}

impl Model {
    /// `library` was built for this many `banks`, and with tracing exactly if there are `waves`.
    pub(super) fn open(library: &Path, banks: u32, waves: Option<&Path>) -> Result<Self> {
        let waves = CString::new(waves.map_or(&[][..], |path| path.as_os_str().as_bytes()))?;
        let banks = vec![Bank::default(); banks as usize].into();
        // SAFETY: the library's name hashes the `harness.cpp` that it was built from, which has
        // these signatures. It is never unloaded, so its functions stay valid.
        unsafe {
            let loaded = Library::new(library).with_context(|| {
                format!("cannot load `{}` (delete it to have it built again)", library.display())
            })?;
            let library = Box::leak(Box::new(loaded));
            let mut instance = ptr::null_mut();
            checked(library.get::<Open>(b"weft_open")?(&mut instance, waves.as_ptr()))?;
            Ok(Self {
                instance,
                banks,
                tick: *library.get(b"weft_tick")?,
                finish: *library.get(b"weft_finish")?,
                free: *library.get(b"weft_free")?,
            })
        }
    }

    pub(super) fn banks(&mut self) -> &mut [Bank] {
        &mut self.banks
    }

    /// Starts the next cycle with these inputs and those of the banks, and gives its outputs.
    pub(super) fn tick(&mut self, inputs: &Inputs) -> Result<Outputs> {
        let (tick, banks, mut outputs) = (self.tick, self.banks.as_mut_ptr(), Outputs::default());
        // SAFETY: the instance is live, and there are as many banks as it was built for.
        self.call(|instance| unsafe { checked(tick(instance, inputs, banks, &mut outputs)) })?;
        Ok(outputs)
    }

    /// Completes the waves.
    pub(super) fn finish(mut self) -> Result<()> {
        let finish = self.finish;
        // SAFETY: the instance is live.
        self.call(|instance| unsafe { checked(finish(instance)) })
    }

    fn call(&mut self, function: impl FnOnce(*mut c_void) -> Result<()>) -> Result<()> {
        if self.instance.is_null() {
            bail!("the RTL model has stopped");
        }
        function(self.instance).inspect_err(|_| self.instance = ptr::null_mut())
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        // SAFETY: the instance is live or null, and nothing uses it afterwards.
        unsafe { (self.free)(self.instance) }
    }
}

/// # Safety
/// `status` is what the last call of the library gave.
unsafe fn checked(status: Status) -> Result<()> {
    if !status.is_null() {
        // SAFETY: it is then a C string.
        bail!("the RTL model stopped: {}", unsafe { CStr::from_ptr(status) }.to_string_lossy());
    }
    Ok(())
}
