//! Threads, time and iterative deepening under a game that is only a function, and a clock that ticks at each look.

use super::pool::outranks;
use super::*;
use crate::eval::score::{self, Bound, INFINITY, Score};
use crate::search::iterative_deepening::IterativeDeepening;
use crate::search::{Clock, Control, Event, Limits, Report, Search, TranspositionTable};
use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// The true score of each of the moves 'a' and 'b', by depth.
type Truth = fn(char, i32) -> Score;

/// Each iteration costs twice the one before.
struct Toy<'a> {
    thread: SearchThread<'a, char>,
    truth: Truth,
}

impl<'a> IterativeDeepening<'a> for Toy<'a> {
    type Move = char;

    fn thread(&mut self) -> &mut SearchThread<'a, char> {
        &mut self.thread
    }

    fn search_root(&mut self, mut alpha: Score, beta: Score, depth: i32) -> Result<Score, Stopped> {
        assert!(-INFINITY <= alpha && alpha < beta && beta <= INFINITY && depth >= 1);
        let mut best = -INFINITY;
        for (number, mv) in (1..).zip(['a', 'b']) {
            if !self.thread.root.allows(mv) || best >= beta {
                continue;
            }
            self.thread.announce_move(mv, number);
            for _ in 0..100 << depth.min(20) {
                self.thread.nodes += 1;
                self.thread.check_limits()?;
            }
            let score = (self.truth)(mv, self.thread.root.depth);
            best = best.max(score);
            if score > alpha {
                alpha = score;
                self.thread.root.lead_with(&[mv], score, beta);
            }
        }
        Ok(best)
    }
}

fn run(mut search: Search<char>, threads: usize, truth: Truth) -> (Report<char>, Vec<Event<char>>) {
    let (table, ticks, events) = (TranspositionTable::new(0).unwrap(), AtomicU32::new(0), RefCell::new(Vec::new()));
    search.stopwatch = Some(Box::new(move || Duration::from_millis(ticks.fetch_add(1, Relaxed).into())));
    let mut pool = ThreadPool::new(());
    pool.resize(threads, || Ok(())).unwrap();
    let shared = SharedSearch::new(search, vec!['a', 'b'], &table);
    let report = pool.search(&shared, true, Some(&|event| events.borrow_mut().push(event)), |(), thread| {
        Toy { thread, truth }.iterative_deepening()
    });
    (report, events.into_inner())
}

fn calm(mv: char, _: i32) -> Score {
    Score::from(mv == 'a')
}

/// The best move changes, and its score swings by more than any first window.
fn wild(mv: char, depth: i32) -> Score {
    [900, -2500, score::mate_in(9), -40][depth as usize % 4] - Score::from((mv == 'a') == (depth % 2 == 0))
}

fn on_clock(milliseconds: u64) -> Search<char> {
    Search::new(Limits::default().clock(Clock::new(Duration::from_millis(milliseconds))))
}

#[test]
fn aspiration_never_takes_a_bound_for_the_score() {
    for depth in 1..=9 {
        let (report, _) = run(Search::new(Limits::default().depth(depth as u32)), 1, wild);
        let best = if depth % 2 == 0 { 'b' } else { 'a' };
        assert_eq!((report.best_move(), report.score()), (Some(best), wild(best, depth)));
        assert_eq!((report.lines[0].bound, report.depth), (Bound::Exact, depth));
    }
}

#[test]
fn a_search_never_overdraws_the_clock() {
    for (milliseconds, truth) in
        [20, 300, 2000, 9000].into_iter().flat_map(|time| [(time, calm as Truth), (time, wild)])
    {
        let spent = run(on_clock(milliseconds), 1, truth).0.statistics.time;
        assert!(spent < Duration::from_millis(milliseconds).mul_f64(0.7), "{spent:?} of {milliseconds}");
    }
    let spent = run(Search::new(Limits::default().move_time(Duration::from_millis(500))), 1, calm).0.statistics.time;
    assert!((500..505).contains(&spent.as_millis()), "{spent:?}");
}

#[test]
fn pondering_ignores_the_clock() {
    let mut search = on_clock(1).control(&Control::pondering());
    search.limits = search.limits.depth(8);
    assert_eq!((run(search, 1, calm).0.depth, run(on_clock(1), 1, calm).0.depth), (8, 1));
}

#[test]
fn helpers_stop_with_the_main_thread_and_add_their_nodes() {
    let search = || Search::new(Limits::default().depth(9));
    let (alone, together) = (run(search(), 1, calm).0, run(search(), 4, calm).0);
    assert_eq!((together.depth, together.best_move()), (9, Some('a')));
    assert!(together.statistics.nodes > alone.statistics.nodes);
}

#[test]
fn threads_keep_their_data_and_a_refusal_keeps_the_threads() {
    let (mut pool, total) = (ThreadPool::new(0), AtomicU32::new(0));
    pool.resize(3, || Ok(0)).unwrap();
    pool.for_each(|number, data| *data += 1 << number);
    assert!(pool.resize(9, || Err("no memory".into())).is_err());
    pool.for_each(|_, data| _ = total.fetch_add(*data, Relaxed));
    assert_eq!((pool.len(), total.into_inner()), (3, 0b111));
}

#[test]
fn a_deeper_helper_never_displaces_a_mate() {
    let report = |depth, score| Report { depth, ..Report::immediate(score, vec!['a']) };
    assert!(outranks(&report(9, 10), &report(8, 50)) && outranks(&report(5, score::mate_in(3)), &report(9, 50)));
    assert!(!outranks(&report(20, 900), &report(5, score::mate_in(3))));
}

#[test]
fn only_a_slow_search_speaks_inside_an_iteration() {
    let events = |seconds| run(Search::new(Limits::default().move_time(Duration::from_secs(seconds))), 1, wild).1;
    let bound = |event: &Event<char>| if let Event::Lines(report) = event { Some(report.lines[0].bound) } else { None };
    assert!(events(2).iter().all(|event| bound(event) == Some(Bound::Exact)));
    let slow = events(200);
    assert!((195..=197).contains(&slow.iter().filter(|event| matches!(event, Event::Heartbeat(_))).count()));
    assert!(slow.iter().any(|event| matches!(event, Event::CurrentMove { mv: 'b', number: 2, .. })));
    assert!([Bound::Lower, Bound::Upper].iter().all(|&wanted| slow.iter().any(|event| bound(event) == Some(wanted))));
}
