//! Long work that can be spread over frames, or finished at once, from the same code.

use std::cell::Cell;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::mpsc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

/// Runs a task on another thread.
pub type Spawner = fn(Box<dyn FnOnce() + Send>);

/// Tells work when to stop for this frame.
#[derive(Clone)]
pub struct Pacer {
    /// `None` while the work is to be finished at once.
    deadline: Rc<Cell<Option<Instant>>>,
    spawner: Spawner,
}

impl Pacer {
    /// Does work that borrows its inputs, with no pause.
    pub fn block_on<T>(work: impl AsyncFnOnce(&Self) -> T) -> T {
        let pacer = Self { deadline: Rc::default(), spawner: |task| task() };
        finish(pin!(work(&pacer)))
    }

    /// Waits for the next frame if this one's time is used up.
    pub async fn pause(&self) {
        if self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
            next_frame().await;
        }
    }

    /// Does work that needs no engine: on another thread if it `is_long` and nobody is waiting for it.
    pub async fn offload<T: Send + 'static>(&self, is_long: bool, work: impl FnOnce() -> T + Send + 'static) -> T {
        if !is_long || self.deadline.get().is_none() {
            self.pause().await;
            return work();
        }
        self.join(self.start(work)).await
    }

    /// Starts work on another thread, while this one goes on.
    pub fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (sender, receiver) = mpsc::channel();
        (self.spawner)(Box::new(move || _ = sender.send(work())));
        Task(receiver)
    }

    pub async fn join<T>(&self, Task(receiver): Task<T>) -> T {
        while self.is_spreading() {
            match receiver.try_recv() {
                Ok(result) => return result,
                Err(mpsc::TryRecvError::Empty) => next_frame().await,
                Err(mpsc::TryRecvError::Disconnected) => break,
            }
        }
        receiver.recv().expect("the thread sends its result before it ends")
    }

    /// Waits from frame to frame. It stops waiting if the work is to be finished at once.
    pub async fn wait_while(&self, is_busy: impl Fn() -> bool) {
        while self.is_spreading() && is_busy() {
            next_frame().await;
        }
    }

    /// Whether the work is being spread over frames.
    pub fn is_spreading(&self) -> bool {
        self.deadline.get().is_some()
    }
}

/// Work on another thread.
pub struct Task<T>(mpsc::Receiver<T>);

async fn next_frame() {
    let mut has_waited = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut has_waited, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
}

fn poll<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

fn finish<T>(mut work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> T {
    loop {
        if let Some(result) = poll(work.as_mut()) {
            return result;
        }
    }
}

/// Work in progress. Dropping it abandons the work.
pub struct Job<T> {
    work: Pin<Box<dyn Future<Output = T>>>,
    pacer: Pacer,
}

impl<T> Job<T> {
    /// Does nothing until it is run.
    pub fn new(spawner: Spawner, work: impl AsyncFnOnce(&Pacer) -> T + 'static) -> Self {
        let pacer = Pacer { deadline: Rc::default(), spawner };
        let own = pacer.clone();
        Self { work: Box::pin(async move { work(&own).await }), pacer }
    }

    /// Works until the first pause after `deadline`. Gives the result, or else the job back.
    pub fn run_until(mut self, deadline: Instant) -> Result<T, Self> {
        self.pacer.deadline.set(Some(deadline));
        poll(self.work.as_mut()).ok_or(self)
    }

    pub fn finish(mut self) -> T {
        self.pacer.deadline.set(None);
        finish(self.work.as_mut())
    }
}
