use crate::pathwise::{Outcome, Pool, Unavailable};
use std::cell::{Ref, RefCell};
use std::mem::replace;
use subject::{Receiver, Sender};
use tokio::sync::watch as subject;

pub struct Adapter {
    senders: RefCell<Vec<Sender<u32>>>,
    receivers: Pool<Receiver<u32>>,
}

impl Adapter {
    pub fn set_up(maker: &str, rx: u32) -> Outcome<Self> {
        let receivers = Pool::new();
        let sender = match maker {
            "by_new" => Sender::new(0),
            "by_default" => Sender::default(),
            _ => {
                let (sender, receiver) = subject::channel(0);
                receivers.put(rx, receiver)?;
                sender
            }
        };
        Ok(Self { senders: RefCell::new(vec![sender]), receivers })
    }

    fn sender(&self) -> Outcome<Ref<'_, Sender<u32>>> {
        Ok(Ref::filter_map(self.senders.borrow(), |all| all.last()).map_err(|_| Unavailable)?)
    }

    pub fn send(&self, v: u32) -> Outcome {
        Ok(self.sender()?.send(v)?)
    }

    pub fn send_replace(&self, v: u32) -> Outcome<u32> {
        Ok(self.sender()?.send_replace(v))
    }

    pub fn send_modify(&self, v: u32) -> Outcome {
        self.sender()?.send_modify(|value| *value = v);
        Ok(())
    }

    pub fn send_if_modified(&self, v: u32) -> Outcome<bool> {
        Ok(self.sender()?.send_if_modified(|value| replace(value, v) != v))
    }

    pub fn clone_receiver(&self, rx: u32, other: u32) -> Outcome {
        self.receivers.put(other, self.receivers.lend(rx)?.clone())
    }

    pub fn borrow(&self, rx: u32) -> Outcome<(u32, bool)> {
        let receiver = self.receivers.lend(rx)?;
        let value = receiver.borrow();
        Ok((*value, value.has_changed()))
    }

    pub fn borrow_and_update(&self, rx: u32) -> Outcome<(u32, bool)> {
        let mut receiver = self.receivers.lend(rx)?;
        let value = receiver.borrow_and_update();
        Ok((*value, value.has_changed()))
    }

    pub fn has_changed(&self, rx: u32) -> Outcome<bool> {
        Ok(self.receivers.lend(rx)?.has_changed()?)
    }

    pub fn mark_changed(&self, rx: u32) -> Outcome {
        self.receivers.lend(rx)?.mark_changed();
        Ok(())
    }

    pub fn mark_unchanged(&self, rx: u32) -> Outcome {
        self.receivers.lend(rx)?.mark_unchanged();
        Ok(())
    }

    pub async fn changed(&self, rx: u32) -> Outcome {
        Ok(self.receivers.lend(rx)?.changed().await?)
    }

    pub async fn wait_for(&self, rx: u32, wanted: u32) -> Outcome {
        self.receivers.lend(rx)?.wait_for(|value| *value == wanted).await?;
        Ok(())
    }

    pub fn clone_sender(&self) -> Outcome {
        let sender = self.sender()?.clone();
        self.senders.borrow_mut().push(sender);
        Ok(())
    }

    pub fn drop_sender(&self) -> Outcome {
        drop(self.senders.borrow_mut().pop().ok_or(Unavailable)?);
        Ok(())
    }

    /// It waits on a clone, as a task of its own would.
    pub async fn closed(&self) -> Outcome {
        let sender = self.sender()?.clone();
        sender.closed().await;
        Ok(())
    }

    pub fn subscribe(&self, rx: u32) -> Outcome {
        self.receivers.put(rx, self.sender()?.subscribe())
    }

    pub fn drop_receiver(&self, rx: u32) -> Outcome {
        drop(self.receivers.take(rx)?);
        Ok(())
    }

    pub fn receiver_count(&self) -> Outcome<usize> {
        Ok(self.sender()?.receiver_count())
    }

    pub fn current(&self) -> Outcome<u32> {
        Ok(*self.sender()?.borrow())
    }

    pub fn sender_count(&self) -> Outcome<usize> {
        Ok(self.sender()?.sender_count())
    }

    pub fn invariant(&self) -> bool {
        let senders = self.senders.borrow();
        senders
            .iter()
            .all(|each| each.same_channel(&senders[0]) && each.is_closed() == (each.receiver_count() == 0))
            && self.receivers.all(|each| self.receivers.all(|other| each.same_channel(other)))
    }
}
