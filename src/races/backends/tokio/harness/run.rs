//! One run of a scenario. Each call is a future with a waker of its own. It is polled when it starts, and
//! from then on only after it was woken, since polling it anyway would hide a lost wake-up.

use super::panics::{caught, Panic, THREAD};
use super::values::{Argument, Outcome, Pending, Refusal, Shown, Value};
use crate::adapter::Adapter;
use crate::pathwise_net::{invariant, look, perform, set_up, Api, CONTRACT};
use std::borrow::Borrow;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;
use std::rc::Rc;
use std::sync::{mpsc, Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

/// After so many polls without a mark, a subject that still wakes itself is taken to be polling.
const QUIET_TICKS: u32 = 240;
/// A run is stuck after so many tenths of a second without a mark. Being counted, they leave out a suspension.
const STUCK_AFTER_TENTHS: u32 = 20;
/// A test that goes on marking for ever is stuck too.
const MAX_MARKS: usize = 5000;
const BLOCKED: &str = "blocked";
const PANIC: &str = "Panic";

/// What the harness must know of the net.
pub struct Contract {
    pub observers: &'static [&'static str],
    /// Each operation with a name of a refusal that it may give.
    pub refusals: &'static [(&'static str, &'static str)],
    /// The operations whose result counts as `ok`, whatever it is.
    pub silent: &'static [&'static str],
    pub has_set_up: bool,
    /// If the adapter has no loop and no lock, a call that never returns is the subject's doing.
    pub can_adapter_hang: bool,
}

/// A call that has not started yet.
pub struct Call {
    pub name: &'static str,
    args: Vec<Value>,
    needs: Vec<(u32, String)>,
}

impl Call {
    pub fn new(name: &'static str, args: Vec<Value>) -> Self {
        Call { name, args, needs: Vec::new() }
    }

    /// It is skipped unless that call, which makes a resource for it, has ended so.
    pub fn needs(mut self, call: u32, outcome: impl Display) -> Self {
        self.needs.push((call, outcome.to_string()));
        self
    }

    pub fn arg<T: Argument>(&self, at: usize) -> T {
        let value = &self.args[at];
        T::from_value(value).unwrap_or_else(|| panic!("{value:?} is no {}", std::any::type_name::<T>()))
    }
}

/// All that a run has shown. It outlasts a run that is stuck.
#[derive(Clone, Default)]
pub struct Record {
    pub marks: Vec<String>,
    /// Each call's outcome by its number, and what each observer last gave by its name.
    pub ending: BTreeMap<String, String>,
    pub is_stuck: bool,
    tick: u32,
    /// The adapter's method that has control.
    inside: Option<&'static str>,
}

impl Record {
    fn mark(&mut self, text: impl Display) {
        let text = text.to_string();
        let words: Vec<_> = text.split_whitespace().collect();
        self.marks.push(format!("@{} {}", self.tick, words.join(" ")));
    }
}

/// Puts its call in line to be polled, once however often it is woken.
struct Alarm {
    event: u32,
    woken: Arc<Mutex<VecDeque<u32>>>,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        let mut woken = self.woken.lock().unwrap();
        if !woken.contains(&self.event) {
            woken.push_back(self.event);
        }
    }
}

struct Task {
    name: &'static str,
    future: Pending<'static>,
    waker: Waker,
}

#[derive(Default)]
pub struct Run {
    tasks: BTreeMap<u32, Task>,
    adapter: Option<Rc<Adapter>>,
    woken: Arc<Mutex<VecDeque<u32>>>,
    record: Arc<Mutex<Record>>,
}

impl Run {
    /// Says which outcomes the test accepts for a call.
    pub fn expect(&mut self, event: u32, outcomes: impl IntoIterator<Item = impl Display>) {
        let texts: Vec<_> = outcomes.into_iter().map(|each| each.to_string()).collect();
        self.mark(format!("expect {event} {}", texts.join("|")));
    }

    /// Starts a call, and polls it once.
    pub fn call(&mut self, event: u32, call: Call) {
        if call.needs.iter().any(|(maker, outcome)| self.outcome(*maker).as_ref() != Some(outcome)) {
            self.note(event, "skipped");
            return self.mark(format!("skip {event}"));
        }
        let name = call.name;
        self.note(event, BLOCKED);
        self.mark(format!("start {event} {name}"));
        if name == "set_up" {
            let made = self.enter(name, || set_up(&call));
            let result = made.map(|made| made.map(|adapter| self.adapter = Some(Rc::new(adapter))).shown());
            return self.end(event, name, result);
        }
        let Some(adapter) = self.adapter.clone() else {
            return self.mark(format!("error {name} was called, and set_up has made nothing"));
        };
        let future = Box::pin(async move { perform(&adapter, &call).await });
        let waker = Arc::new(Alarm { event, woken: self.woken.clone() }).into();
        self.tasks.insert(event, Task { name, future, waker });
        self.poll(event);
    }

    /// Drops the future of a call that is still blocked.
    pub fn cancel(&mut self, event: u32, target: u32) {
        let Some(Task { name, future, .. }) = self.tasks.remove(&target) else {
            return self.mark(format!("skip {event}"));
        };
        self.mark(format!("start {event} cancel"));
        let result = self.enter(name, || drop(future));
        self.end(target, name, result.map(|()| Err(Refusal("cancelled".into()))));
    }

    /// In each tick, the call that was woken first is polled.
    pub fn ticks(&mut self, count: u32) {
        for _ in 0..count {
            self.record.lock().unwrap().tick += 1;
            if let Some(event) = self.next_woken() {
                self.woken.lock().unwrap().pop_front();
                self.poll(event);
            }
        }
    }

    /// Goes on until no call has been woken.
    pub fn idle(&mut self) {
        self.until(|_| false);
    }

    /// Goes on until these calls have ended, or else no call has been woken.
    pub fn after(&mut self, calls: impl IntoIterator<Item = impl Borrow<u32>>) {
        let calls: Vec<u32> = calls.into_iter().map(|call| *call.borrow()).collect();
        self.until(|run| calls.iter().all(|call| !run.tasks.contains_key(call)));
    }

    fn until(&mut self, is_enough: impl Fn(&Self) -> bool) {
        let mut quiet = 0;
        while !is_enough(self) {
            if quiet >= QUIET_TICKS || self.next_woken().is_none() {
                return self.observe();
            }
            let blocked = self.tasks.len();
            self.ticks(1);
            quiet = if blocked == self.tasks.len() { quiet + 1 } else { 0 };
        }
    }

    fn next_woken(&self) -> Option<u32> {
        let mut woken = self.woken.lock().unwrap();
        woken.retain(|event| self.tasks.contains_key(event));
        woken.front().copied()
    }

    fn poll(&mut self, event: u32) {
        let Some(mut task) = self.tasks.remove(&event) else { return };
        let polled =
            self.enter(task.name, || task.future.as_mut().poll(&mut Context::from_waker(&task.waker)));
        match polled {
            Ok(Poll::Pending) => drop(self.tasks.insert(event, task)),
            Ok(Poll::Ready(outcome)) => self.end(event, task.name, Ok(outcome)),
            Err(panic) => self.end(event, task.name, Err(panic)),
        }
    }

    fn observe(&mut self) {
        self.mark("idle");
        let Some(adapter) = self.adapter.clone() else { return };
        for name in CONTRACT.observers {
            let sight = match self.enter(name, || look(&adapter, name)) {
                Ok(Ok(text) | Err(Refusal(text))) => text,
                Err(panic) => self.blame(name, panic),
            };
            self.note(name, &sight);
            self.mark(format!("look {name} {sight}"));
        }
        match self.enter("invariant", || invariant(&adapter)) {
            Ok(Ok(text)) if text == "False" => self.mark("broken invariant() returned false"),
            Err(panic) if panic.is_subjects || panic.message.starts_with("assertion") => {
                self.mark(format!("broken {}", panic.message))
            }
            Err(panic) => self.fail("invariant", &panic),
            Ok(_) => {}
        }
    }

    fn end(&mut self, event: u32, name: &str, result: Result<Outcome<String>, Panic>) {
        let outcome = match result {
            Ok(Ok(_)) if CONTRACT.silent.contains(&name) => "ok".into(),
            Ok(Err(Refusal(text))) if text == "Unavailable" && !refuses(name, &text) => {
                self.mark(format!("error {name} wanted a value that is moved or borrowed"));
                text
            }
            Ok(Ok(text) | Err(Refusal(text))) => text,
            Err(panic) => {
                if !panic.is_subjects && panic.message.starts_with("not implemented") {
                    self.mark(format!("unoffered {event} {}", panic.message));
                }
                self.blame(name, panic)
            }
        };
        self.note(event, &outcome);
        self.mark(format!("end {event} {outcome}"));
    }

    /// A panic is an outcome if it is the subject's, or if the net speaks of it.
    fn blame(&self, name: &str, panic: Panic) -> String {
        if !panic.is_subjects && !refuses(name, PANIC) {
            self.fail(name, &panic);
        }
        PANIC.into()
    }

    fn fail(&self, name: &str, Panic { message, place, .. }: &Panic) {
        self.mark(format!("error {name} panicked at {place}: {message}"));
    }

    fn enter<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> Result<T, Panic> {
        self.record.lock().unwrap().inside = Some(name);
        let result = caught(work);
        self.record.lock().unwrap().inside = None;
        result
    }

    fn mark(&self, text: impl Display) {
        let mut record = self.record.lock().unwrap();
        if record.marks.len() < MAX_MARKS {
            record.mark(text);
        }
    }

    fn note(&self, key: impl Display, text: &str) {
        let words: Vec<_> = text.split_whitespace().collect();
        self.record.lock().unwrap().ending.insert(key.to_string(), words.join(" "));
    }

    fn outcome(&self, call: u32) -> Option<String> {
        self.record.lock().unwrap().ending.get(&call.to_string()).cloned()
    }

    fn play(mut self, scenario: impl FnOnce(&mut Run, &Api)) {
        let played = caught(|| {
            if !CONTRACT.has_set_up {
                let made = set_up(&Call::new("set_up", Vec::new()));
                self.adapter = Some(Rc::new(made.unwrap_or_else(|Refusal(name)| panic!("{name}"))));
            }
            scenario(&mut self, &Api);
            self.idle();
        });
        if let Err(panic) = played {
            let is_made = CONTRACT.has_set_up || self.adapter.is_some();
            self.fail(if is_made { "the test" } else { "set_up" }, &panic);
        }
        // The run is over, so what dropping does is not judged. One at a time, as two panics would abort.
        for task in std::mem::take(&mut self.tasks).into_values() {
            drop(caught(|| drop(task)));
        }
        drop(caught(|| drop(self)));
    }
}

fn refuses(name: &str, refusal: &str) -> bool {
    CONTRACT.refusals.contains(&(name, refusal))
}

/// Plays a scenario on a thread of its own, which is left behind if it is stuck.
pub fn record(scenario: impl FnOnce(&mut Run, &Api) + Send + 'static) -> Record {
    let record = Arc::new(Mutex::new(Record::default()));
    let shared = record.clone();
    let (running, ended) = mpsc::channel::<()>();
    let play = move || {
        Run { record: shared, ..Run::default() }.play(scenario);
        drop(running);
    };
    std::thread::Builder::new().name(THREAD.into()).spawn(play).expect("a thread for the run");
    let waits = || ended.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout);
    let (mut marks, mut quiet) = (0, 0);
    while quiet < STUCK_AFTER_TENTHS && waits() {
        let now = record.lock().unwrap().marks.len();
        (marks, quiet) = (now, if now == marks { quiet + 1 } else { 0 });
    }
    let is_stuck = quiet == STUCK_AFTER_TENTHS;
    let mut record = Record { is_stuck, ..record.lock().unwrap().clone() };
    match record.inside {
        _ if !is_stuck => {}
        Some(name) if !CONTRACT.can_adapter_hang => record.mark(format!("stuck {name} loops without end")),
        Some(name) => record.mark(format!("error {name} never returned, in the adapter or in the subject")),
        None => record.mark("error the test, or setting up or dropping the adapter, never ended"),
    }
    record
}
