//! Builds cores into one program with Verilator, and streams cases through them.

use std::{
    env, fs,
    io::{Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

use weftc_core::eval::{Scalar, Signature, Trap};
use weftc_rtl::{Core, SourceFile};

const DRIVER: &str = include_str!("bench.cpp");

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Timing {
    pub(crate) latency: u32,
    pub(crate) interval: u32,
}

/// A core with values for its parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    pub(crate) core: &'static Core,
    pub(crate) wide: Timing,
    pub(crate) narrow: Timing,
}

impl Instance {
    fn parameters(self) -> [(&'static str, u32); 4] {
        [
            ("LATENCY", self.wide.latency),
            ("INTERVAL", self.wide.interval),
            ("NARROW_LATENCY", self.narrow.latency),
            ("NARROW_INTERVAL", self.narrow.interval),
        ]
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        (self.core.module, self.wide, self.narrow) == (other.core.module, other.wide, other.narrow)
    }
}

pub(crate) struct Bench {
    instances: Vec<Instance>,
    program: PathBuf,
}

impl Bench {
    /// Builds in the folder `name`, unless that holds this very build. Any warning is a failure.
    /// `None` is a skip, for want of Verilator.
    pub(crate) fn build(name: &str, instances: Vec<Instance>) -> Option<Self> {
        if !is_installed("verilator") {
            return None;
        }
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let (stamp, inputs) = (folder.join("inputs"), format!("{instances:?}{DRIVER}"));
        if !fs::read_to_string(&stamp).is_ok_and(|old| old == inputs) {
            let _ = fs::remove_dir_all(&folder);
            // Each core is a model of its own, so that those not under test take no time.
            for (index, instance) in instances.iter().enumerate() {
                let parameters = instance.parameters().map(|(name, n)| format!("-G{name}={n}"));
                succeed(
                    Command::new("verilator")
                        .args(["--cc", "-Wall", "--unroll-count", "16", "--Mdir", "models"])
                        .args(["--top-module", instance.core.module])
                        .args(["--prefix", &format!("Core{index}")])
                        .args(parameters)
                        .args(write_sources(&folder, instance.core))
                        .current_dir(&folder),
                );
            }
            compile(&folder, instances.len());
            fs::write(stamp, inputs).unwrap();
        }
        Some(Self { instances, program: folder.join("bench") })
    }

    pub(crate) fn start(&self) -> Simulation<'_> {
        let mut command = Command::new(&self.program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Simulation { bench: self, process: command.spawn().unwrap() }
    }
}

pub(crate) struct Simulation<'a> {
    bench: &'a Bench,
    process: Child,
}

impl Simulation<'_> {
    /// What `instance` gives for each case. Panics if a result is late, missing or extra.
    pub(crate) fn run(
        &mut self,
        instance: Instance,
        op: &str,
        signature: Signature,
        cases: &[[u64; 3]],
    ) -> Vec<Result<u64, Trap>> {
        let timing = if signature.operand.width() <= 32 { instance.narrow } else { instance.wide };
        let job = [
            self.bench.instances.iter().position(|&own| own == instance).unwrap() as u64,
            instance.core.ops.iter().position(|&own| own == op).unwrap() as u64,
            type_code(signature.operand),
            type_code(signature.result),
            signature.mode.into(),
            timing.latency.into(),
            timing.interval.into(),
            cases.len() as u64,
        ];
        let words = job.iter().chain(cases.as_flattened());
        let request: Vec<u8> = words.flat_map(|word| word.to_ne_bytes()).collect();
        self.process.stdin.as_mut().unwrap().write_all(&request).unwrap();

        let mut reply = vec![0; 16 * cases.len()];
        if self.process.stdout.as_mut().unwrap().read_exact(&mut reply).is_err() {
            let reason = std::io::read_to_string(self.process.stderr.as_mut().unwrap()).unwrap();
            panic!("{op} with {signature:?} and {timing:?}: {reason}");
        }
        let answer = |&[result, trap]: &[[u8; 8]; 2]| match u64::from_ne_bytes(trap) {
            0 => Ok(signature.result.truncate(u64::from_ne_bytes(result))),
            1 => Err(Trap::DivisionByZero),
            2 => Err(Trap::DivisionOverflow),
            other => panic!("{op} gives the unknown trap {other}"),
        };
        reply.as_chunks().0.as_chunks().0.iter().map(answer).collect()
    }
}

impl Drop for Simulation<'_> {
    /// Waiting closes the model's input, which ends it.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

fn type_code(ty: Scalar) -> u64 {
    match ty {
        Scalar::F16 => 65,
        Scalar::F32 => 66,
        Scalar::F64 => 67,
        _ => ty.width().into(),
    }
}

/// Verilator's headers take longer to read than a core, so all is compiled as two files: what
/// runs in every cycle, and the rest without optimization.
fn compile(folder: &Path, models: usize) {
    let include = |name: &str| format!("#include \"{name}\"\n");
    let classes = (0..models).map(|index| format!("Core{index}"));
    let headers: String = classes.clone().map(|class| include(&format!("{class}.h"))).collect();
    let list: String = classes.map(|class| format!(" X({class})")).collect();
    fs::write(folder.join("models.h"), format!("{headers}#define MODELS(X){list}\n")).unwrap();

    let (mut hot, mut cold) = (DRIVER.to_owned(), include("verilated.cpp"));
    cold += &include("verilated_threads.cpp");
    for entry in fs::read_dir(folder.join("models")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".cpp") {
            let is_hot = name.contains("DepSet") && !name.contains("Slow");
            *(if is_hot { &mut hot } else { &mut cold }) += &include(&name);
        }
    }
    let root = succeed(Command::new("verilator").args(["--getenv", "VERILATOR_ROOT"]));
    let runtime = format!("-I{}/include", root.trim());
    let cxx = |words: &[&str]| succeed(Command::new("c++").args(words).current_dir(folder));
    thread::scope(|scope| {
        for (file, text, level) in [("hot.cpp", hot, "-O1"), ("cold.cpp", cold, "-O0")] {
            fs::write(folder.join(file), text).unwrap();
            let (cxx, runtime) = (&cxx, &runtime);
            scope.spawn(move || cxx(&["-std=c++17", "-c", level, "-Imodels", runtime, file]));
        }
    });
    cxx(&["hot.o", "cold.o", "-pthread", "-o", "bench"]);
}

/// Gives the names of the files.
fn write_sources(folder: &Path, core: &Core) -> Vec<&'static str> {
    fs::create_dir_all(folder).unwrap();
    for SourceFile { name, text } in core.sources {
        fs::write(folder.join(name), text).unwrap();
    }
    core.sources.iter().map(|source| source.name).collect()
}

/// Gives the command's output.
pub(crate) fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A missing tool is a named skip, and in CI a failure.
pub(crate) fn is_installed(tool: &str) -> bool {
    let found = Command::new(tool).arg("--version").output().is_ok();
    assert!(found || !is_set("CI"), "`{tool}` is not on PATH");
    if !found {
        eprintln!("skipped: `{tool}` is not on PATH");
    }
    found
}

pub(crate) fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| value == "true" || value == "1")
}
