//! From a Fabric to a shared library: Verilator, then the C++ compiler on all cores.
//!
//! Verilator's makefile is not used. It reads the model's headers again for each of hundreds of
//! files, refuses a folder with a space in its name, and tells nothing of its progress.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Mutex,
    thread,
};

use anyhow::Result;
use weftc_fabric_model::Fabric;

use super::{progress::Progress, tools::Tool};
use crate::temporary::Scratch;

const VERILATOR_FLAGS: &str = "--cc --prefix Vweft --top-module weft_harness --Mdir model \
    -Wno-fatal -Wno-lint -Wno-style --no-timing --no-decoration --x-assign fast --x-initial fast \
    --output-split 20000 --output-split-cfuncs 2000 harness.vlt -f files.f harness.sv";
const TRACE_FLAGS: &str = "--trace";
const CXX_FLAGS: &str = "-std=c++17 -w -pipe -fPIC -fvisibility=hidden -DVL_USER_FATAL -Imodel";
/// Verilator's expressions nest deeper than clang allows by default.
const CLANG_NESTING: &str = "-fbracket-depth=4096";
/// For the code that runs in each cycle, and for that which runs once.
const HOT: &str = "-O1";
const COLD: &str = "-O0";
/// Generated files are compiled in batches of this size, to read the headers less often.
const BATCH_BYTES: u64 = 2 << 20;
const LIBRARY: &str = "model.so";

/// All that decides what a model is.
pub(super) struct Recipe<'a> {
    fabric: &'a Fabric,
    traced: bool,
    verilator: Tool,
    sources: Vec<(String, String)>,
    verilator_flags: String,
    cxx_flags: String,
}

/// The files that one run of the compiler includes.
struct Batch {
    optimization: &'static str,
    files: Vec<String>,
    bytes: u64,
}

impl<'a> Recipe<'a> {
    pub(super) fn new(fabric: &'a Fabric, traced: bool) -> Result<Self> {
        let harness = [
            ("harness.sv", include_str!("harness.sv")),
            ("harness.vlt", include_str!("harness.vlt")),
            ("harness.cpp", include_str!("harness.cpp")),
        ];
        let design = weftc_rtl::emit(fabric)?.into_iter();
        let (banks, trace) = (fabric.banks(), if traced { TRACE_FLAGS } else { "" });
        Ok(Self {
            fabric,
            traced,
            verilator: Tool::verilator()?,
            sources: design.chain(harness.map(|(name, text)| (name.into(), text.into()))).collect(),
            verilator_flags: format!("{VERILATOR_FLAGS} -GBANKS={banks} {trace}"),
            cxx_flags: format!("{CXX_FLAGS} -DWEFT_BANKS={banks} -DVM_TRACE={}", u8::from(traced)),
        })
    }

    /// The Fabric's identity, and a hash of the rest.
    pub(super) fn key(&self) -> String {
        let Self { verilator, verilator_flags, cxx_flags, .. } = self;
        let settings =
            [&verilator.version, verilator_flags, cxx_flags, HOT, COLD, env::consts::ARCH];
        let sources =
            self.sources.iter().flat_map(|(name, text)| [name.as_bytes(), text.as_bytes()]);
        let mut hasher = blake3::Hasher::new();
        for part in settings.map(str::as_bytes).into_iter().chain(sources) {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        format!(
            "{:.16}-{:.32}",
            self.fabric.identity().to_string(),
            hasher.finalize().to_hex().as_str()
        )
    }

    /// Gives the path of the library, in `scratch`.
    pub(super) fn build(
        &self,
        scratch: &Scratch,
        jobs: usize,
        progress: &Progress,
    ) -> Result<PathBuf> {
        let cxx = Tool::cxx()?;
        progress.begin();
        self.sources.iter().try_for_each(|(name, text)| scratch.write(name, text).map(drop))?;
        self.verilator
            .run(scratch, &self.verilator_flags.split_whitespace().collect::<Vec<_>>())?;

        let root = self.verilator.run(scratch, &["--getenv", "VERILATOR_ROOT"])?;
        let includes = [format!("-I{root}/include"), format!("-I{root}/include/vltstd")];
        let batches = self.batches(scratch.path())?;
        let objects: Vec<_> = (0..batches.len()).map(|index| format!("batch{index}.o")).collect();
        let compile = |index: usize| {
            let (batch, source) = (&batches[index], format!("batch{index}.cpp"));
            let lines = batch.files.iter().map(|file| format!("#include \"{file}\"\n"));
            scratch.write(&source, lines.collect::<String>())?;
            let mut arguments: Vec<_> = self.cxx_flags.split(' ').collect();
            arguments.extend(cxx.version.contains("clang").then_some(CLANG_NESTING));
            arguments.extend(includes.iter().map(String::as_str));
            arguments.extend([batch.optimization, "-c", &source, "-o", &objects[index]]);
            cxx.run(scratch, &arguments).map(drop)
        };
        in_parallel(batches.len(), jobs, progress, compile)?;

        let mut arguments = vec!["-shared", "-pthread", "-s", "-o", LIBRARY];
        arguments.extend(objects.iter().map(String::as_str));
        cxx.run(scratch, &arguments)?;
        Ok(scratch.path().join(LIBRARY))
    }

    /// All C++ of the model. The slowest to compile comes first, so that the cores end together.
    fn batches(&self, folder: &Path) -> Result<Vec<Batch>> {
        let mut generated = Vec::new();
        for entry in fs::read_dir(folder.join("model"))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".cpp") {
                let is_cold = ["__Slow", "__Syms", "__Trace"].iter().any(|it| name.contains(it));
                generated.push((is_cold, name, entry.metadata()?.len()));
            }
        }
        generated.sort();
        let mut batches: Vec<Batch> = Vec::new();
        for (is_cold, name, bytes) in generated {
            let optimization = if is_cold { COLD } else { HOT };
            match batches.last_mut() {
                Some(last) if last.optimization == optimization && last.bytes < BATCH_BYTES => {
                    last.files.push(name);
                    last.bytes += bytes;
                }
                _ => batches.push(Batch { optimization, files: vec![name], bytes }),
            }
        }
        let runtime =
            ["harness.cpp", "verilated.cpp", "verilated_dpi.cpp", "verilated_threads.cpp"]
                .into_iter();
        let runtime = runtime.chain(self.traced.then_some("verilated_vcd_c.cpp"));
        batches.push(Batch {
            optimization: HOT,
            files: runtime.map(str::to_owned).collect(),
            bytes: 0,
        });
        batches.sort_by_key(|batch| batch.optimization == COLD);
        Ok(batches)
    }
}

/// Runs `work` on `0..count` with `jobs` threads. After a failure, no more is started.
fn in_parallel(
    count: usize,
    jobs: usize,
    progress: &Progress,
    work: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    let (waiting, done) = (Mutex::new(0..count), Mutex::new(0));
    let next = || waiting.lock().expect("no worker panics").next();
    let worker = || {
        while let Some(index) = next() {
            work(index).inspect_err(|_| while next().is_some() {})?;
            let mut done = done.lock().expect("no worker panics");
            *done += 1;
            progress.compiled(*done, count);
        }
        Ok(())
    };
    progress.compiled(0, count);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.min(count)).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })
}
