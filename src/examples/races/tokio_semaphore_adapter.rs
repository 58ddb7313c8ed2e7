use crate::pathwise::{Outcome, Pool, Unavailable};
use std::sync::Arc;
use subject::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use tokio::sync as subject;

enum Permit {
    Borrowed(SemaphorePermit<'static>),
    Owned(OwnedSemaphorePermit),
}
use Permit::{Borrowed, Owned};

impl Permit {
    fn count(&self) -> usize {
        match self {
            Borrowed(permit) => permit.num_permits(),
            Owned(permit) => permit.num_permits(),
        }
    }
}

pub struct Adapter {
    /// It is leaked, so that a permit can be kept beside the semaphore that it borrows.
    semaphore: &'static Arc<Semaphore>,
    permits: Pool<Permit>,
}

impl Adapter {
    pub fn set_up(count: usize, is_const: bool) -> Self {
        let semaphore = if is_const { Semaphore::const_new(count) } else { Semaphore::new(count) };
        Self { semaphore: Box::leak(Box::new(Arc::new(semaphore))), permits: Pool::new() }
    }

    pub async fn acquire(&self, permit: u32, n: u32, is_owned: bool) -> Outcome {
        let semaphore = self.semaphore;
        let acquired = match (n, is_owned) {
            (1, false) => Borrowed(semaphore.acquire().await?),
            (_, false) => Borrowed(semaphore.acquire_many(n).await?),
            (1, true) => Owned(semaphore.clone().acquire_owned().await?),
            (_, true) => Owned(semaphore.clone().acquire_many_owned(n).await?),
        };
        self.permits.put(permit, acquired)
    }

    pub fn try_acquire(&self, permit: u32, n: u32, is_owned: bool) -> Outcome {
        let semaphore = self.semaphore;
        let acquired = match (n, is_owned) {
            (1, false) => Borrowed(semaphore.try_acquire()?),
            (_, false) => Borrowed(semaphore.try_acquire_many(n)?),
            (1, true) => Owned(semaphore.clone().try_acquire_owned()?),
            (_, true) => Owned(semaphore.clone().try_acquire_many_owned(n)?),
        };
        self.permits.put(permit, acquired)
    }

    pub fn add_permits(&self, n: usize) {
        self.semaphore.add_permits(n)
    }

    pub fn forget_permits(&self, n: usize) -> usize {
        self.semaphore.forget_permits(n)
    }

    pub fn close(&self) {
        self.semaphore.close()
    }

    pub fn release(&self, permit: u32) -> Outcome {
        drop(self.permits.take(permit)?);
        Ok(())
    }

    pub fn forget(&self, permit: u32) -> Outcome {
        match self.permits.take(permit)? {
            Borrowed(permit) => permit.forget(),
            Owned(permit) => permit.forget(),
        }
        Ok(())
    }

    pub fn merge(&self, permit: u32, other: u32) -> Outcome<usize> {
        let mut permit = self.permits.lend(permit)?;
        match (&mut *permit, self.permits.take(other)?) {
            (Borrowed(permit), Borrowed(other)) => permit.merge(other),
            (Owned(permit), Owned(other)) => permit.merge(other),
            _ => Err(Unavailable)?,
        }
        Ok(permit.count())
    }

    pub fn split(&self, permit: u32, part: u32, m: usize) -> Outcome<Option<usize>> {
        let mut permit = self.permits.lend(permit)?;
        let made = match &mut *permit {
            Borrowed(permit) => permit.split(m).map(Borrowed),
            Owned(permit) => permit.split(m).map(Owned),
        };
        let Some(made) = made else { return Ok(None) };
        self.permits.put(part, made)?;
        Ok(Some(permit.count()))
    }

    pub fn available_permits(&self) -> usize {
        self.semaphore.available_permits()
    }

    pub fn is_closed(&self) -> bool {
        self.semaphore.is_closed()
    }

    pub fn invariant(&self) -> bool {
        self.permits.all(|permit| match permit {
            Borrowed(_) => true,
            Owned(permit) => Arc::ptr_eq(permit.semaphore(), self.semaphore),
        })
    }
}
