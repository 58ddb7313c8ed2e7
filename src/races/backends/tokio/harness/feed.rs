//! Runs the schedules that a search sends, one a line, so that they need no compiling.

use super::report::print;
use super::run::{record, Call, Run};
use super::values::Value;
use std::str::{FromStr, SplitWhitespace};

struct Words<'a>(SplitWhitespace<'a>);

impl Words<'_> {
    fn number<T: FromStr>(&mut self) -> T {
        self.0.next().and_then(|word| word.parse().ok()).expect("a number")
    }

    /// Its length, and then its items.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.number()).map(|_: usize| item(self)).collect()
    }

    fn text(&mut self) -> &'static str {
        String::from_utf8(self.list(Self::number)).expect("UTF-8").leak()
    }

    fn value(&mut self) -> Value {
        match self.0.next() {
            Some("int") => Value::Int(self.number()),
            Some("bool") => Value::Bool(self.number()),
            Some("text") => Value::Text(self.text()),
            _ => Value::List(self.list(Self::value)),
        }
    }
}

fn follow(line: &str, run: &mut Run) {
    let mut words = Words(line.split_whitespace());
    while let Some(verb) = words.0.next() {
        match verb {
            "idle" => run.idle(),
            "ticks" => run.ticks(words.number()),
            "after" => run.after(words.list(Words::number::<u32>)),
            "cancel" => run.cancel(words.number(), words.number()),
            _ => {
                let (event, call) = (words.number(), Call::new(words.text(), words.list(Words::value)));
                let needs = words.list(|words| (words.number(), words.text()));
                run.call(event, needs.into_iter().fold(call, |call, (maker, text)| call.needs(maker, text)));
            }
        }
    }
}

/// It stops after a run that is stuck, whose thread still spins.
pub fn serve() {
    let lines: Vec<String> = std::io::stdin().lines().map_while(Result::ok).collect();
    for line in lines {
        let record = record(move |run, _| follow(&line, run));
        print("fed", &record);
        if record.is_stuck {
            return;
        }
    }
}
