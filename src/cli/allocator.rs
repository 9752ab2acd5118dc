//! The command's allocator. The budget refuses large requests before they are made. If the system refuses one all the
//! same, this ends the run as a limit, where Rust would abort.
#![expect(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

use crate::budget::address_space;

pub struct Allocator;

/// Call this before the first allocation.
pub(super) fn prepare() {
    // By default mimalloc reserves 1 GiB at a time, which could leave nothing for stacks and tables.
    if let Some(bytes) = address_space() {
        let kibibytes = (bytes >> 15).min(1 << 20);
        // SAFETY: no other thread has started, and any size is valid.
        unsafe { mimalloc::sys::mi_option_set(mimalloc::sys::mi_option_arena_reserve, kibibytes as _) };
        // The C library would reserve 64 MiB for each thread, for the few bytes that it allocates itself.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: as above.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
    }
    // A stack cannot be asked for in a way that may fail: stacker and Rust's threads both panic, with the system's error.
    #[cfg(unix)]
    {
        let refusal = std::io::Error::from(rustix::io::Errno::NOMEM).to_string();
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if panic.payload_as_str().is_some_and(|message| message.contains(&refusal)) {
                refused()
            }
            usual(panic);
        }));
    }
}

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { refused() } else { memory }
}

#[cold]
fn refused() -> ! {
    super::complain(
        "the system refused more memory\nask for something smaller, or raise `ulimit -v` and `ulimit -d`; --memory-limit stops sooner, and says where\n",
    );
    std::process::exit(3)
}

// SAFETY: every call goes to mimalloc as it came, and its result comes back unchanged or not at all.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that mimalloc needs.
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}
