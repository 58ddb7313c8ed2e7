use crate::pathwise::{Outcome, Pool, Unavailable};
use std::cell::{Ref, RefCell};
use subject::error::{RecvError, TryRecvError};
use subject::{Receiver, Sender, WeakSender};
use tokio::sync::broadcast as subject;

pub struct Adapter {
    senders: RefCell<Vec<Sender<u32>>>,
    weak: RefCell<Vec<WeakSender<u32>>>,
    receivers: Pool<Receiver<u32>>,
}

impl Adapter {
    pub fn set_up(capacity: usize, rx: u32, has_receiver: bool) -> Outcome<Self> {
        let receivers = Pool::new();
        let sender = if has_receiver {
            let (sender, receiver) = subject::channel(capacity);
            receivers.put(rx, receiver)?;
            sender
        } else {
            Sender::new(capacity)
        };
        Ok(Self { senders: RefCell::new(vec![sender]), weak: RefCell::default(), receivers })
    }

    fn sender(&self) -> Outcome<Ref<'_, Sender<u32>>> {
        Ok(Ref::filter_map(self.senders.borrow(), |all| all.last()).map_err(|_| Unavailable)?)
    }

    pub fn send(&self, item: u32) -> Outcome<usize> {
        Ok(self.sender()?.send(item)?)
    }

    /// A lag is given as a result, so that its count is compared too.
    pub async fn recv(&self, rx: u32) -> Outcome<String> {
        match self.receivers.lend(rx)?.recv().await {
            Err(lag @ RecvError::Lagged(_)) => Ok(format!("{lag:?}")),
            other => Ok(other?.to_string()),
        }
    }

    pub fn try_recv(&self, rx: u32) -> Outcome<String> {
        match self.receivers.lend(rx)?.try_recv() {
            Err(lag @ TryRecvError::Lagged(_)) => Ok(format!("{lag:?}")),
            other => Ok(other?.to_string()),
        }
    }

    pub fn resubscribe(&self, rx: u32, other: u32) -> Outcome {
        self.receivers.put(other, self.receivers.lend(rx)?.resubscribe())
    }

    pub fn inspect(&self, rx: u32) -> Outcome<(usize, bool, usize, usize)> {
        let receiver = self.receivers.lend(rx)?;
        Ok((
            receiver.len(),
            receiver.is_closed(),
            receiver.sender_strong_count(),
            receiver.sender_weak_count(),
        ))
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

    pub fn downgrade(&self) -> Outcome {
        self.weak.borrow_mut().push(self.sender()?.downgrade());
        Ok(())
    }

    pub fn upgrade(&self) -> Outcome<bool> {
        let sender = self.weak.borrow().last().ok_or(Unavailable)?.upgrade();
        let is_alive = sender.is_some();
        self.senders.borrow_mut().extend(sender);
        Ok(is_alive)
    }

    pub fn clone_weak(&self) -> Outcome {
        let weak = self.weak.borrow().last().ok_or(Unavailable)?.clone();
        self.weak.borrow_mut().push(weak);
        Ok(())
    }

    pub fn drop_weak(&self) -> Outcome {
        drop(self.weak.borrow_mut().pop().ok_or(Unavailable)?);
        Ok(())
    }

    pub fn len(&self) -> Outcome<usize> {
        Ok(self.sender()?.len())
    }

    pub fn counts(&self) -> Outcome<(usize, usize)> {
        match self.weak.borrow().last() {
            Some(weak) => Ok((weak.strong_count(), weak.weak_count())),
            None => self.sender().map(|sender| (sender.strong_count(), sender.weak_count())),
        }
    }

    #[allow(clippy::len_zero, reason = "the two methods must agree")]
    pub fn invariant(&self) -> bool {
        let senders = self.senders.borrow();
        senders.iter().all(|each| each.same_channel(&senders[0]) && each.is_empty() == (each.len() == 0))
            && self.receivers.all(|each| {
                each.is_empty() == (each.len() == 0) && self.receivers.all(|other| each.same_channel(other))
            })
    }
}
