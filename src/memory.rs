//! Big zeroed allocations that fail politely, on huge pages where the system has them.

use bytemuck::Zeroable;
use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

#[cfg(not(target_family = "wasm"))]
type Pages = memmap2::MmapMut;
#[cfg(target_family = "wasm")]
type Pages = Vec<u8>;

const HUGE_PAGE: usize = 2 << 20;

#[derive(Debug, thiserror::Error)]
#[error("the system refused {} MB of memory", .bytes.div_ceil(1 << 20))]
pub(crate) struct OutOfMemory {
    bytes: usize,
}

impl OutOfMemory {
    /// Ends the process as a failed `Vec` would.
    pub(crate) fn abort(self) -> ! {
        alloc::handle_alloc_error(Layout::array::<u8>(self.bytes).unwrap_or(Layout::new::<u8>()))
    }
}

/// A slice of plain data in pages of its own. Its items are never dropped.
pub(crate) struct LargeSlice<T> {
    /// Aligned within `_map`, whose pages do not move with it.
    start: NonNull<T>,
    len: usize,
    _map: Pages,
}

// SAFETY: the slice owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for LargeSlice<T> {}
// SAFETY: a shared slice gives out only shared references.
unsafe impl<T: Sync> Sync for LargeSlice<T> {}

impl<T: Zeroable> LargeSlice<T> {
    /// For the few megabytes without which nothing works.
    pub(crate) fn essential(len: usize) -> Self {
        Self::zeroed(len).unwrap_or_else(|error| error.abort())
    }

    pub(crate) fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        let bytes = len.saturating_mul(size_of::<T>()).max(1);
        let alignment = if cfg!(target_os = "linux") && bytes >= HUGE_PAGE / 8 { HUGE_PAGE } else { align_of::<T>() };
        // Linux grants more than it has, and kills the process when the pages are touched.
        #[cfg(target_os = "linux")]
        if bytes > 16 * HUGE_PAGE && available_bytes().is_some_and(|available| bytes > available) {
            return Err(OutOfMemory { bytes });
        }
        let room = bytes.checked_next_multiple_of(alignment).and_then(|room| room.checked_add(alignment));
        let mut map = room.and_then(pages).ok_or(OutOfMemory { bytes })?;
        #[cfg(target_os = "linux")]
        if alignment == HUGE_PAGE {
            map.advise(memmap2::Advice::HugePage).ok();
        }
        let offset = map.as_ptr().align_offset(alignment);
        let items = &mut map[offset..][..bytes];
        // The pages are zero already, but a search should not wait for the system to hand them over.
        items.fill(0);
        Ok(Self { start: NonNull::from(items).cast(), len, _map: map })
    }
}

#[cfg(not(target_family = "wasm"))]
fn pages(bytes: usize) -> Option<Pages> {
    Pages::map_anon(bytes).ok()
}

#[cfg(target_family = "wasm")]
fn pages(bytes: usize) -> Option<Pages> {
    bytemuck::try_zeroed_vec(bytes).ok()
}

/// The memory that can be had without swapping, within the limit of a container, a Slurm job or a service, where the
/// system tells.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn available_bytes() -> Option<usize> {
    use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let own_id = Pid::from_u32(std::process::id());
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own_id]), false, ProcessRefreshKind::nothing());
    let limits = system.process(own_id).and_then(Process::cgroup_limits).into_iter().chain(system.cgroup_limits());
    // A cgroup's own count of free memory leaves out the file cache, which can be had too.
    let in_container = limits.map(|limits| limits.total_memory.saturating_sub(limits.rss)).min().unwrap_or(u64::MAX);
    let bytes = system.available_memory().min(in_container);
    (system.total_memory() > 0).then(|| bytes.try_into().unwrap_or(usize::MAX))
}

impl<T> Deref for LargeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` mapped `len` aligned items of zeros, which `_map` keeps, and zero is a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for LargeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only reference.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}
