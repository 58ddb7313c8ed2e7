//! The harness, which is the same in every project. It polls futures by hand, and marks what happens.

mod feed;
mod panics;
mod report;
mod run;
mod values;

pub use feed::serve;
pub use report::{Ending, Listed};
pub use run::{Call, Contract, Run};
pub use values::{finish, Made, Outcome, Pending, Pool, Refusal, Shown, Slot, Unavailable, Value};
