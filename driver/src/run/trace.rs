//! `--trace`: the cycles of a run as Chrome's JSON trace events, which Perfetto reads.
//!
//! A graph is a process, and each of its actors a thread. A cycle is shown as a microsecond.

use std::{
    fmt,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::Value;
use weftc_core::{Map, Name};
use weftc_cycle_sim::{BankActivity, Cycle, Fault, State};
use weftc_fabric_model::Fabric;

use crate::{
    compile::MappedGraph,
    label,
    output::{self, Staged},
    summary,
};

const FORMAT: u32 = 1;
/// A trace is cut once it has this many MiB. Perfetto needs several times that in a browser's tab.
const MOST_MIB: usize = 64;
/// The cycles that one sample of a bank's counters covers.
const WINDOW: u64 = 32;

pub(super) struct Trace {
    events: Events,
    path: PathBuf,
    staged: Staged,
    fabric: Fabric,
    /// The process of each graph that has been launched. Its threads have the next numbers.
    processes: Map<Name, usize>,
    /// The number of the next process.
    unused: usize,
    /// The cycles of all launches so far.
    now: u64,
    is_cut: bool,
}

impl Trace {
    pub(super) fn create(path: &Path, fabric: &Fabric) -> Result<Self> {
        let staged = Staged::new(path)?;
        let file = staged.open().with_context(|| output::unwritable(path))?;
        let mut events = Events { file: BufWriter::new(file), bytes: 0, count: 0, written: Ok(()) };
        events.write(format_args!(
            r#"{{"otherData":{{"format":{FORMAT},"fabric":{},"microsecond":"cycle"}},"traceEvents":["#,
            Value::from(&*fabric.name())
        ));
        Ok(Self {
            events,
            path: path.to_owned(),
            staged,
            fabric: fabric.clone(),
            processes: Map::default(),
            unused: 1,
            now: 0,
            is_cut: false,
        })
    }

    /// Starts to record a launch, unless the trace has been cut.
    pub(super) fn launch(&mut self, graph: &MappedGraph) -> Option<Recording<'_>> {
        if self.is_cut {
            return None;
        }
        let process = self.process(graph);
        let mut actors: Vec<_> = (0..graph.netlist.actors.len()).collect();
        actors.sort_by_key(|&actor| graph.mapping.units[actor]);
        let thread = |actor| Slice { thread: process + 1 + actor, state: State::Idle, since: 0 };
        Some(Recording {
            process,
            start: self.now,
            slices: actors.into_iter().map(thread).collect(),
            banks: vec![Default::default(); self.fabric.banks() as usize],
            trace: self,
        })
    }

    /// Names a graph's tracks, at its first launch.
    fn process(&mut self, graph: &MappedGraph) -> usize {
        if let Some(&process) = self.processes.get(&graph.symbol) {
            return process;
        }
        let (pid, netlist) = (self.unused, &graph.netlist);
        self.unused += 1 + netlist.actors.len();
        self.processes.insert(graph.symbol, pid);
        let mut name = |what: &str, tid: usize, name: &str| {
            self.events.add(format_args!(
                r#""ph":"M","pid":{pid},"tid":{tid},"name":"{what}_name","args":{{"name":{}}}"#,
                Value::from(name)
            ));
        };
        name("process", pid, &label::graph(graph));
        name("thread", pid, "launches");
        for (index, (actor, &unit)) in netlist.actors.iter().zip(&graph.mapping.units).enumerate() {
            let tile = label::tile(&self.fabric, self.fabric.unit(unit).tile);
            let line = label::line(actor.loc).map(|it| format!(" {it}")).unwrap_or_default();
            name("thread", pid + 1 + index, &format!("{}{line} ({tile})", actor.kind.name()));
        }
        pid
    }

    /// Puts the file in its place.
    pub(super) fn finish(mut self) -> Result<()> {
        self.events.write(format_args!("\n]}}\n"));
        let written = self.events.written.and_then(|()| self.events.file.flush());
        written.with_context(|| output::unwritable(&self.path))?;
        self.staged.commit()?;
        if self.is_cut {
            let cycles = summary::count(self.now, "cycle");
            summary::say(&format!("the trace ends after {cycles}, at its limit of {MOST_MIB} MiB"));
        }
        Ok(())
    }
}

/// One launch. It ends with [`Self::end`].
pub(super) struct Recording<'a> {
    trace: &'a mut Trace,
    process: usize,
    start: u64,
    /// What each unit is doing, in the order of their ids.
    slices: Vec<Slice>,
    /// For each bank, the last sample and the next.
    banks: Vec<[BankActivity; 2]>,
}

#[derive(Clone, Copy)]
struct Slice {
    thread: usize,
    state: State,
    since: u64,
}

impl Recording<'_> {
    pub(super) fn cycle(&mut self, cycle: Cycle) {
        if self.trace.is_cut {
            return;
        }
        for (index, &(_, state)) in cycle.units.iter().enumerate() {
            if state != self.slices[index].state {
                self.change(index, state);
            }
        }
        self.banks.iter_mut().zip(cycle.banks).for_each(|([_, next], &more)| *next += more);
        self.trace.now += 1;
        if (self.trace.now - self.start).is_multiple_of(WINDOW) {
            self.sample(self.trace.now - WINDOW);
        }
        self.trace.is_cut = self.trace.events.bytes >= MOST_MIB << 20;
    }

    /// `failure` is why the launch did not finish.
    pub(super) fn end(mut self, failure: Option<&Fault>) {
        (0..self.slices.len()).for_each(|index| self.change(index, State::Idle));
        let (pid, start, now) = (self.process, self.start, self.trace.now);
        if let rest @ 1.. = (now - start) % WINDOW {
            self.sample(now - rest);
        }
        self.sample(now);
        let name = match failure {
            _ if self.trace.is_cut => "launch, cut short in the trace".to_owned(),
            Some(failure) => format!("failed launch: {failure}"),
            None => "launch".to_owned(),
        };
        self.trace.events.add(format_args!(
            r#""ph":"X","pid":{pid},"tid":{pid},"ts":{start},"dur":{},"name":{}"#,
            now - start,
            Value::from(name)
        ));
        // A launch may have no cycle at all.
        self.trace.is_cut |= self.trace.events.bytes >= MOST_MIB << 20;
    }

    fn change(&mut self, index: usize, state: State) {
        let (pid, now, slice) = (self.process, self.trace.now, &mut self.slices[index]);
        let Slice { thread, since, state: ended } = *slice;
        (slice.state, slice.since) = (state, now);
        let name = match ended {
            State::Firing => "firing",
            State::OutputFull => "output full",
            State::Memory => "waiting for memory",
            State::Busy => "unit busy",
            State::Idle => return,
        };
        self.trace.events.add(format_args!(
            r#""ph":"X","pid":{pid},"tid":{thread},"ts":{since},"dur":{},"name":"{name}""#,
            now - since
        ));
    }

    /// Writes the counters that have changed, for the window that began in cycle `since`.
    fn sample(&mut self, since: u64) {
        let (pid, digits) = (self.process, (self.banks.len() - 1).to_string().len());
        for (bank, [last, next]) in self.banks.iter_mut().enumerate() {
            let sample @ BankActivity { accesses, conflicts, .. } = std::mem::take(next);
            if std::mem::replace(last, sample) != sample {
                self.trace.events.add(format_args!(
                    r#""ph":"C","pid":{pid},"ts":{since},"name":"bank {bank:0digits$}","args":{{"accesses":{accesses},"conflicts":{conflicts}}}"#
                ));
            }
        }
    }
}

/// The list of events. The first error waits for the end of the run.
struct Events {
    file: BufWriter<File>,
    bytes: usize,
    count: u64,
    written: io::Result<()>,
}

impl Events {
    fn add(&mut self, fields: fmt::Arguments) {
        let comma = if self.count == 0 { "" } else { "," };
        self.count += 1;
        self.write(format_args!("{comma}\n{{{fields}}}"));
    }

    fn write(&mut self, text: fmt::Arguments) {
        let text = text.to_string();
        self.bytes += text.len();
        if self.written.is_ok() {
            self.written = self.file.write_all(text.as_bytes());
        }
    }
}
