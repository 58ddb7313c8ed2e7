//! Prints a run so that Pathwise can judge it, and checks it against what the net allows.

use super::run::{record, Record, Run};
use crate::pathwise_net::Api;
use std::io::Write;

/// One way for a run to end: the outcome of each call, and what the observers then give.
pub type Ending = &'static [(&'static str, &'static str)];

pub struct Listed {
    /// Tells Pathwise which net, scenario and schedule this is.
    pub header: &'static str,
    pub scenario: fn(&mut Run, &Api),
    /// Nothing if the run is only to be printed.
    pub allowed: &'static [Ending],
}

/// FNV-1a, by which Pathwise notices a run that was damaged in copying.
fn checksum(text: &str) -> u32 {
    text.bytes().fold(0x811c9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x01000193))
}

/// It goes round `cargo test`'s capture, and in one piece.
pub fn print(header: &str, record: &Record) {
    let text = format!("pathwise run {header}\n{}\n", record.marks.join("\n"));
    let whole = format!("\n{text}pathwise end {:08x}\n", checksum(&text));
    drop(std::io::stdout().lock().write_all(whole.as_bytes()));
}

impl Listed {
    fn play(&self) -> Record {
        let record = record(self.scenario);
        print(self.header, &record);
        record
    }

    /// For `cargo run`.
    pub fn print_all(runs: &[Listed]) {
        runs.iter().find(|run| run.play().is_stuck);
    }

    /// For `cargo test`.
    pub fn check(&self) {
        let Record { marks, ending, .. } = self.play();
        let is_fault = |mark: &&String| matches!(mark.split(' ').nth(1), Some("error" | "broken" | "stuck"));
        if let Some(fault) = marks.iter().find(is_fault) {
            panic!("{fault}");
        }
        let fits =
            |each: &Ending| each.iter().all(|(key, text)| ending.get(*key).is_some_and(|it| it == text));
        assert!(
            self.allowed.is_empty() || self.allowed.iter().any(fits),
            "the net does not allow the run to end in {ending:?}"
        );
    }
}
