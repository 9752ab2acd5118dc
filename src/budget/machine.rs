//! The machine's memory: how much it offers, how much the process holds, and hints on how it is used.

use memmap2::MmapMut;
use std::sync::LazyLock;

pub(crate) fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Three quarters of the machine's or the container's memory, and at most two fifths of `ulimit -v`: address space
/// also goes to stacks and to the allocator's reserves.
pub(super) fn default_memory_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let (physical, address_space) = system_limits();
        (physical.min(container_limit().unwrap_or(u64::MAX)) / 4 * 3).min(address_space / 5 * 2)
    });
    *LIMIT
}

#[expect(clippy::disallowed_methods, reason = "the kernel offers this figure only as a file")]
fn container_limit() -> Option<u64> {
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    files.iter().find_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok())
}

const ASSUMED_MEMORY: u64 = 8 << 30;

#[cfg(unix)]
#[expect(unsafe_code)]
fn system_limits() -> (u64, u64) {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `sysconf` takes no pointer, and `getrlimit` writes only the struct that it is lent.
    let (pages, page_size) = unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &raw mut limit);
        (libc::sysconf(libc::_SC_PHYS_PAGES), libc::sysconf(libc::_SC_PAGESIZE))
    };
    let physical = if pages > 0 && page_size > 0 { pages as u64 * page_size as u64 } else { ASSUMED_MEMORY };
    (physical, limit.rlim_cur)
}

#[cfg(not(unix))]
fn system_limits() -> (u64, u64) {
    (ASSUMED_MEMORY, u64::MAX)
}

/// A recursion millions of calls deep otherwise spends most of its time on page faults.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(super) fn prefer_large_pages(start: usize, bytes: usize) {
    // SAFETY: this advice changes how memory is backed, and never what it holds. A refusal is harmless.
    unsafe { libc::madvise(start.next_multiple_of(1 << 16) as *mut libc::c_void, bytes, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_large_pages(_: usize, _: usize) {}

/// Lengthens an anonymous mapping, which may move it.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
pub(super) fn extend(map: &mut MmapMut, bytes: usize) -> bool {
    // SAFETY: no file backs the mapping, so every new page can be read.
    unsafe { map.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.is_ok()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn extend(_: &mut MmapMut, _: usize) -> bool {
    false
}
/// Starts to bring the address into the cache, and does not wait for it. It does nothing on other processors.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, which takes any address and changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
