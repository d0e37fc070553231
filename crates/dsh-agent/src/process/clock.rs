//! Time in which this process could work. Every limit counts by it, so that Ctrl-Z, SIGSTOP or a
//! sleeping laptop uses up nobody's time.
//!
//! No system reports all of these. So while any [`Stopwatch`] exists, a thread reads the clocks ten
//! times a second, and a long gap between two readings is a pause.

use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;

const BEAT: Duration = Duration::from_millis(100);
/// A longer gap between two readings is not counted as work.
const LONGEST_GAP: Duration = Duration::from_secs(1);
/// A busy machine can stall us for a second, which spoils no run.
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy)]
struct Reading {
    steady: Instant,
    /// On most systems only this clock goes on during sleep.
    wall: SystemTime,
    worked: Duration,
    pauses: u64,
    /// The pauses in which the machine slept.
    sleeps: u64,
}

impl Reading {
    fn advance(&mut self, steady: Instant, wall: SystemTime) {
        let gap = steady.saturating_duration_since(self.steady);
        if gap <= LONGEST_GAP {
            self.worked += gap;
        }
        let wall_gap = wall.duration_since(self.wall).unwrap_or_default();
        if gap.max(wall_gap) >= SHORTEST_PAUSE {
            self.pauses += 1;
        }
        if wall_gap >= gap + SHORTEST_PAUSE {
            self.sleeps += 1;
        }
        self.steady = steady;
        self.wall = wall;
    }
}

#[derive(Debug)]
struct Pulse(Mutex<Reading>);

impl Pulse {
    fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<Pulse>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock();
        if let Some(pulse) = shared.upgrade() {
            return pulse;
        }
        let pulse = Arc::new(Self(Mutex::new(Reading {
            steady: Instant::now(),
            wall: SystemTime::now(),
            worked: Duration::ZERO,
            pauses: 0,
            sleeps: 0,
        })));
        *shared = Arc::downgrade(&pulse);
        let beating = shared.clone();
        // Without the thread, `sleep` still reads often enough to end.
        let _ = thread::Builder::new().spawn(move || {
            while beating.upgrade().map(|pulse| pulse.read()).is_some() {
                thread::sleep(BEAT);
            }
        });
        pulse
    }

    fn read(&self) -> Reading {
        let mut reading = self.0.lock();
        reading.advance(Instant::now(), SystemTime::now());
        *reading
    }
}

/// Measures working time from its start.
#[derive(Debug, Clone)]
pub struct Stopwatch {
    pulse: Arc<Pulse>,
    start: Reading,
}

impl Stopwatch {
    /// Starts now.
    pub fn start() -> Self {
        let pulse = Pulse::shared();
        let start = pulse.read();
        Self { pulse, start }
    }

    /// The time since the start, without pauses.
    pub fn worked(&self) -> Duration {
        self.pulse.read().worked - self.start.worked
    }

    /// Whether this process, or the whole machine, has stood still since the start.
    pub fn was_paused(&self) -> bool {
        self.pulse.read().pauses > self.start.pauses
    }

    /// Whether the whole machine has slept since the start.
    pub fn has_slept(&self) -> bool {
        self.pulse.read().sleeps > self.start.sleeps
    }
}

/// Completes after `limit` of working time.
pub async fn sleep(limit: Duration) {
    let watch = Stopwatch::start();
    while let Some(left) = limit.checked_sub(watch.worked()) {
        tokio::time::sleep(left.min(LONGEST_GAP / 2)).await;
    }
}

/// The result of `work`, or `None` if `limit` of working time passes first.
pub async fn timeout<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        value = work => Some(value),
        () = sleep(limit) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work, pauses and sleeps after gaps of these milliseconds on the steady and the wall clock.
    fn after(gaps: &[(u64, i64)]) -> (u128, u64, u64) {
        let mut reading = Reading {
            steady: Instant::now(),
            wall: SystemTime::now(),
            worked: Duration::ZERO,
            pauses: 0,
            sleeps: 0,
        };
        for &(steady, wall) in gaps {
            let step = Duration::from_millis(wall.unsigned_abs());
            let wall = if wall < 0 {
                reading.wall - step
            } else {
                reading.wall + step
            };
            reading.advance(reading.steady + Duration::from_millis(steady), wall);
        }
        (reading.worked.as_millis(), reading.pauses, reading.sleeps)
    }

    #[test]
    fn a_stop_and_a_sleep_are_pauses_and_a_clock_set_back_is_none() {
        assert_eq!(after(&[(100, 100), (900, 900)]), (1000, 0, 0));
        assert_eq!(
            after(&[(100, 100), (60_000, 60_000), (100, 100)]),
            (200, 1, 0)
        );
        assert_eq!(after(&[(100, 100), (100, 3_600_000)]), (200, 1, 1));
        assert_eq!(after(&[(100, 100), (100, -3_600_000)]), (200, 0, 0));
    }
}
