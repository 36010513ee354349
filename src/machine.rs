//! What the machine can spare.

use std::path::Path;

use rustix::process::{Resource, getrlimit};
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// A safe share of the memory that is free to this process, in bytes. A container's or a Slurm
/// job's limit counts, and so does `ulimit -v`.
pub fn spare_memory() -> u64 {
    const IF_UNKNOWN: u64 = 1 << 30;
    let Ok(mut system) = System::new() else { return IF_UNKNOWN };
    let this = Pid::from_u32(std::process::id());
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let _ = system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[this]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let limits = [
        system
            .process(this)
            .and_then(Process::cgroup_limits)
            .map(|limits| limits.total_memory.saturating_sub(limits.rss)),
        getrlimit(Resource::As).current,
    ];
    limits.into_iter().flatten().fold(system.available_memory(), u64::min) / 10 * 7
}

/// The bytes that are free on the file system of `folder`, if it says.
pub fn free_disk(folder: &Path) -> Option<u64> {
    rustix::fs::statvfs(folder).ok().map(|disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}
