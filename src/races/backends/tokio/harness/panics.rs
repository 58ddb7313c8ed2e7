//! Catches a panic, and says whose it is.

use std::backtrace::Backtrace;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub const THREAD: &str = "pathwise run";

pub struct Panic {
    pub message: String,
    /// Such as `src/adapter.rs:12`.
    pub place: String,
    pub is_subjects: bool,
}

thread_local! {
    static LAST: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

fn is_subjects(file: &str, message: &str) -> bool {
    // There is no runtime here, and wanting one is no fault.
    if message.contains("context of a Tokio") {
        return false;
    }
    if file.contains("/library/") {
        // It arose in Rust's own library, so it belongs to the nearest caller that is not of that.
        let frames = Backtrace::force_capture().to_string();
        let ours = concat!(env!("CARGO_CRATE_NAME"), "::");
        let mut callers = frames.lines().skip_while(|line| !line.contains("rust_begin_unwind"));
        let caller = callers.find(|line| line.contains(ours) || line.contains("tokio::"));
        return caller.is_some_and(|line| !line.contains("::adapter::") && !line.contains("::pathwise"));
    }
    !file.starts_with("src/") || file.starts_with("src/subject/")
}

fn listen() {
    let before = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if std::thread::current().name() != Some(THREAD) {
            return before(info);
        }
        let payload = info.payload();
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("").to_owned();
        let (file, line) = info.location().map_or(("", 0), |at| (at.file(), at.line()));
        let file = file.replace('\\', "/");
        let is_subjects = is_subjects(&file, &message);
        LAST.set(Some(Panic { message, place: format!("{file}:{line}"), is_subjects }));
    }));
}

pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(listen);
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        LAST.take().unwrap_or(Panic { message: String::new(), place: "?".into(), is_subjects: false })
    })
}
