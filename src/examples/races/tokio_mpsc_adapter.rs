use crate::pathwise::{Outcome, Pool, Slot, Unavailable};
use std::cell::RefCell;
use std::rc::Rc;
use subject::{OwnedPermit, Permit, Receiver, Sender};
use tokio::sync::mpsc as subject;

pub struct Adapter {
    /// Each permit comes before the sender that it borrows, so it is dropped first.
    permits: Pool<(Permit<'static, u32>, Rc<Sender<u32>>)>,
    owned: Pool<OwnedPermit<u32>>,
    senders: RefCell<Vec<Sender<u32>>>,
    receiver: Slot<Receiver<u32>>,
}

impl Adapter {
    pub fn set_up(capacity: usize) -> Self {
        let (sender, receiver) = subject::channel(capacity);
        Self {
            permits: Pool::new(),
            owned: Pool::new(),
            senders: RefCell::new(vec![sender]),
            receiver: Slot::new(receiver),
        }
    }

    /// Each call gets a clone, as a task of its own would.
    fn sender(&self) -> Outcome<Sender<u32>> {
        Ok(self.senders.borrow().last().ok_or(Unavailable)?.clone())
    }

    pub async fn send(&self, item: u32) -> Outcome {
        Ok(self.sender()?.send(item).await?)
    }

    pub fn try_send(&self, item: u32) -> Outcome {
        Ok(self.sender()?.try_send(item)?)
    }

    pub async fn reserve(&self, permit: u32) -> Outcome {
        let sender = Rc::new(self.sender()?);
        let reserved = lend(&sender).reserve().await?;
        self.permits.put(permit, (reserved, sender))
    }

    pub fn try_reserve(&self, permit: u32) -> Outcome {
        let sender = Rc::new(self.sender()?);
        let reserved = lend(&sender).try_reserve()?;
        self.permits.put(permit, (reserved, sender))
    }

    pub async fn reserve_owned(&self, permit: u32) -> Outcome {
        let reserved = self.sender()?.reserve_owned().await?;
        self.owned.put(permit, reserved)
    }

    pub fn try_reserve_owned(&self, permit: u32) -> Outcome {
        let reserved = self.sender()?.try_reserve_owned()?;
        self.owned.put(permit, reserved)
    }

    pub fn permit_send(&self, permit: u32, item: u32) -> Outcome {
        let (reserved, _sender) = self.permits.take(permit)?;
        reserved.send(item);
        Ok(())
    }

    pub fn permit_drop(&self, permit: u32) -> Outcome {
        drop(self.permits.take(permit)?);
        Ok(())
    }

    pub fn owned_send(&self, permit: u32, item: u32) -> Outcome {
        let sender = self.owned.take(permit)?.send(item);
        self.senders.borrow_mut().push(sender);
        Ok(())
    }

    pub fn owned_release(&self, permit: u32) -> Outcome {
        let sender = self.owned.take(permit)?.release();
        self.senders.borrow_mut().push(sender);
        Ok(())
    }

    pub fn owned_drop(&self, permit: u32) -> Outcome {
        drop(self.owned.take(permit)?);
        Ok(())
    }

    pub fn clone_sender(&self) -> Outcome {
        let sender = self.sender()?;
        self.senders.borrow_mut().push(sender);
        Ok(())
    }

    pub fn drop_sender(&self) -> Outcome {
        drop(self.senders.borrow_mut().pop().ok_or(Unavailable)?);
        Ok(())
    }

    pub fn close(&self) -> Outcome {
        self.receiver.get()?.close();
        Ok(())
    }

    pub fn drop_receiver(&self) -> Outcome {
        drop(self.receiver.take()?);
        Ok(())
    }

    #[allow(clippy::await_holding_refcell_ref, reason = "a slot that is in use gives Unavailable")]
    pub async fn recv(&self) -> Outcome<Option<u32>> {
        Ok(self.receiver.get()?.recv().await)
    }

    pub fn try_recv(&self) -> Outcome<u32> {
        Ok(self.receiver.get()?.try_recv()?)
    }

    pub fn capacity(&self) -> Outcome<usize> {
        Ok(self.sender()?.capacity())
    }

    /// Less the clone that asks.
    pub fn strong_count(&self) -> Outcome<usize> {
        Ok(self.sender()?.strong_count() - 1)
    }

    pub fn is_closed(&self) -> Outcome<bool> {
        Ok(self.sender()?.is_closed())
    }

    pub fn len(&self) -> Outcome<usize> {
        Ok(self.receiver.get()?.len())
    }
}

/// Lets a permit be kept beside the sender that it borrows.
fn lend(sender: &Sender<u32>) -> &'static Sender<u32> {
    // SAFETY: both callers pass a sender in an Rc, and drop that only after the permit.
    unsafe { &*(sender as *const Sender<u32>) }
}
