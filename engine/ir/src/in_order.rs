//! Numbered pieces of work that threads take as they come free, and whose results are used in order.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// With more results waiting, a thread waits too. That bounds the memory when they are used slowly, as by a pipe.
const MAX_WAITING_A_THREAD: usize = 8;

pub struct Queue<'t, T, E> {
    /// The order in which the pieces are begun.
    schedule: Vec<usize>,
    next: AtomicUsize,
    waiting: Mutex<BTreeMap<usize, T>>,
    max_waiting: usize,
    taker: Mutex<Taker<'t, T, E>>,
}

struct Taker<'t, T, E> {
    due: usize,
    take: &'t mut (dyn FnMut(usize, T) -> Result<(), E> + Send),
    failure: Option<E>,
}

/// The threads of the pool that this one is in. Outside of any it is alone, since rayon's own have too little stack.
pub fn thread_count() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// Runs `work` once on each thread that is of use. `take` gets each result as soon as it has had those before, until it
/// fails. Pieces of more than twice the mean size are begun first, so that none is left to run alone at the end.
pub fn in_order<T: Send, E: Send>(
    sizes: impl Iterator<Item = usize>,
    work: impl Fn(&Queue<T, E>) + Sync,
    mut take: impl FnMut(usize, T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let sizes: Vec<usize> = sizes.collect();
    let (count, total) = (sizes.len(), sizes.iter().sum::<usize>());
    let threads = thread_count().min(count);
    let mut schedule: Vec<usize> = (0..count).collect();
    if threads > 1 {
        schedule.sort_by_key(|&index| sizes[index] <= 2 * total / count);
    }
    let queue = Queue {
        schedule,
        next: AtomicUsize::new(0),
        waiting: Mutex::default(),
        max_waiting: MAX_WAITING_A_THREAD * threads,
        taker: Mutex::new(Taker { due: 0, take: &mut take, failure: None }),
    };
    match threads {
        0 => {}
        1 => work(&queue),
        _ => (0..threads).into_par_iter().with_max_len(1).for_each(|_| work(&queue)),
    }
    let mut taker = locked(&queue.taker);
    queue.hand_over(&mut taker);
    taker.failure.take().map_or(Ok(()), Err)
}

/// [`in_order`] for work that cannot fail, and whose results are all kept. `piece` is given its thread's `state`.
pub fn map_in_order<S, T: Send>(
    sizes: impl Iterator<Item = usize>,
    state: impl Fn() -> S + Sync,
    piece: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let serve = |queue: &Queue<T, Infallible>| {
        let mut state = state();
        queue.serve(|index| piece(&mut state, index));
    };
    let mut results = Vec::with_capacity(sizes.size_hint().0);
    let Ok(()) = in_order(sizes, serve, |_, result| {
        results.push(result);
        Ok(())
    });
    results
}

impl<'t, T, E> Queue<'t, T, E> {
    /// Does pieces until none is left.
    pub fn serve(&self, mut piece: impl FnMut(usize) -> T) {
        while let Some(&index) = self.schedule.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let (result, mut waiting) = (piece(index), locked(&self.waiting));
            waiting.insert(index, result);
            let is_crowded = waiting.len() > self.max_waiting;
            drop(waiting);
            if let Some(mut taker) = if is_crowded { Some(locked(&self.taker)) } else { self.taker.try_lock().ok() } {
                self.hand_over(&mut taker);
            }
        }
    }

    fn hand_over(&self, taker: &mut Taker<'t, T, E>) {
        while taker.failure.is_none() {
            let Some(result) = locked(&self.waiting).remove(&taker.due) else { return };
            taker.failure = (taker.take)(taker.due, result).err();
            taker.due += 1;
        }
        self.next.store(self.schedule.len(), Ordering::Relaxed);
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_until_one_is_refused() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
        for (count, refused) in [(0, None), (1, None), (500, None), (500, Some(100))] {
            let (sizes, mut taken) = ((0..count).map(|index| if index % 50 == 49 { 100 } else { 1 }), Vec::new());
            let take = |index, square| {
                taken.push(square);
                if Some(index) == refused { Err(index) } else { Ok(()) }
            };
            let result = pool.install(|| in_order(sizes, |queue| queue.serve(|index| index * index), take));
            assert_eq!(result.err(), refused);
            assert!(taken.into_iter().eq((0..refused.map_or(count, |last| last + 1)).map(|index| index * index)));
        }
    }
}
