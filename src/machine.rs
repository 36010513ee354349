//! What the machine can spare.

use std::path::{Path, PathBuf};

use rustix::process::{Resource, getrlimit};
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::words::bytes;

/// Work that was refused because it would not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this takes about {} of memory, and {} can be spared", bytes(*needed as f64), bytes(*spare as f64))]
pub struct TooLittleMemory {
    needed: u64,
    spare: u64,
}

/// Refuses work that would take so many more bytes than can be spared. Rust would abort instead.
pub fn require_memory(bytes: usize) -> Result<(), TooLittleMemory> {
    // Asking takes longer than most small jobs.
    const SMALL: usize = 10_000_000;
    match (bytes as u64, (bytes > SMALL).then(spare_memory)) {
        (needed, Some(spare)) if needed > spare => Err(TooLittleMemory { needed, spare }),
        _ => Ok(()),
    }
}

/// A safe share of the memory that is free to this process, in bytes. The limits of a container, a
/// Slurm job, `ulimit -v` and `ulimit -d` all count.
pub fn spare_memory() -> u64 {
    const IF_UNKNOWN: u64 = 1 << 30;
    let Ok(mut system) = System::new() else { return IF_UNKNOWN };
    let this = Pid::from_u32(std::process::id());
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let _ = system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[this]),
        false,
        ProcessRefreshKind::nothing().without_tasks().with_memory(),
    );
    let process = system.process(this);
    let left =
        |limit: Option<u64>, used: fn(&Process) -> u64| Some(limit?.saturating_sub(process.map_or(0, used)));
    let limits = [
        process.and_then(Process::cgroup_limits).map(|limits| limits.total_memory.saturating_sub(limits.rss)),
        left(getrlimit(Resource::As).current, Process::virtual_memory),
        left(getrlimit(Resource::Data).current, Process::memory),
        left(slurm_allocation(), Process::memory),
    ];
    limits.into_iter().flatten().fold(system.available_memory(), u64::min) / 10 * 7
}

/// The bytes that Slurm has given the job on this node, which not every cluster enforces by a cgroup.
fn slurm_allocation() -> Option<u64> {
    // The sizes are in MiB, and 0 stands for the whole node.
    let number = |name: &str| std::env::var(name).ok()?.parse::<u64>().ok().filter(|&number| number > 0);
    let by_cpu = || {
        let cpus = number("SLURM_CPUS_ON_NODE").or(number("SLURM_CPUS_PER_TASK")).unwrap_or(1);
        Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(cpus))
    };
    Some(number("SLURM_MEM_PER_NODE").or_else(by_cpu)?.saturating_mul(1 << 20))
}

/// The bytes that are free on the file system of `folder`, if it says.
pub fn free_disk(folder: &Path) -> Option<u64> {
    rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// A folder for large temporary files: the system's own, unless that is itself in memory.
pub fn scratch_folder() -> PathBuf {
    /// Linux's numbers for tmpfs and ramfs.
    const IN_MEMORY: [u32; 2] = [0x0102_1994, 0x8584_58f6];
    let is_on_disk = |folder: &PathBuf| {
        rustix::fs::statfs(folder).is_ok_and(|disk| !IN_MEMORY.contains(&(disk.f_type as u32)))
    };
    [std::env::temp_dir(), "/var/tmp".into()].into_iter().find(is_on_disk).unwrap_or(".".into())
}
