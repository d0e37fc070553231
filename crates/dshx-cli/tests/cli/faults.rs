//! A few of the faults that the benchmarks inject thousands of times.
#![cfg(unix)]

use dshx_testkit::faults::{Fault, Injector, Target};

fn survives(seed: u64, faults: &[Fault], times: usize) {
    let mut injector = Injector::new(env!("CARGO_BIN_EXE_dshx").as_ref(), seed);
    for fault in faults.iter().cycle().take(faults.len() * times) {
        injector.inject(*fault);
    }
    assert_eq!(
        injector.finish().values().sum::<usize>(),
        faults.len() * times
    );
}

#[test]
fn nothing_is_lost_when_a_round_is_killed() {
    survives(1, &[Fault::Kill(Target::Round)], 4);
}

#[test]
fn nothing_is_lost_when_an_adoption_or_undo_is_killed() {
    survives(2, &[Target::Adoption, Target::Undo].map(Fault::Kill), 4);
}

#[test]
fn nothing_is_lost_when_the_sidecar_is_killed_in_an_adoption_or_undo() {
    survives(
        6,
        &[Target::Adoption, Target::Undo].map(Fault::KillSidecar),
        2,
    );
}

#[test]
fn a_trial_resumes_after_a_kill_or_a_full_disk() {
    survives(
        4,
        &[Fault::Kill(Target::Trial), Fault::FullDisk(Target::Trial)],
        2,
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_dsh_costs_only_its_own_candidate() {
    survives(7, &[Fault::KillDsh(Target::Round)], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn uncaptured_work_survives_a_kill() {
    survives(8, &[Target::Round, Target::Trial].map(Fault::KillAtWork), 1);
}

#[test]
fn a_chats_uncaptured_work_survives_a_kill() {
    survives(12, &[Fault::KillSidecar(Target::Round)], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn uncaptured_work_survives_a_closed_terminal() {
    survives(
        9,
        &[Target::Round, Target::Trial].map(Fault::CloseTerminal),
        1,
    );
}

#[test]
#[cfg(target_os = "linux")]
fn under_nohup_a_closed_terminal_stops_nothing() {
    survives(10, &[Target::Round, Target::Trial].map(Fault::Nohup), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_pause_is_no_timeout() {
    survives(11, &[Target::Round, Target::Trial].map(Fault::Pause), 1);
}

#[test]
fn nothing_is_lost_on_a_full_disk() {
    survives(
        3,
        &[Target::Round, Target::Adoption, Target::Undo].map(Fault::FullDisk),
        2,
    );
}

#[test]
fn eight_rounds_two_adoptions_and_the_user_work_at_once() {
    survives(5, &[Fault::Crowd], 1);
}
