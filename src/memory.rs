//! Big zeroed allocations that fail politely, on huge pages where the system has them.

use bytemuck::Zeroable;
use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use sysinfo::{MemoryRefreshKind, System};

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

/// A boxed slice of plain data. Its items are never dropped.
pub(crate) struct LargeSlice<T> {
    start: NonNull<T>,
    len: usize,
    layout: Layout,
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
        let layout = Layout::from_size_align(bytes, alignment).map_err(|_| OutOfMemory { bytes })?.pad_to_align();
        // Linux grants more than it has, and kills the process when the pages are touched.
        if cfg!(target_os = "linux")
            && bytes > 16 * HUGE_PAGE
            && available_bytes().is_some_and(|available| bytes > available)
        {
            return Err(OutOfMemory { bytes });
        }
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or(OutOfMemory { bytes })?;
        #[cfg(target_os = "linux")]
        if alignment == HUGE_PAGE {
            // SAFETY: the range is the page-aligned allocation just made, and the advice leaves its contents alone.
            unsafe { libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE) };
        }
        // SAFETY: the allocation holds at least `bytes` bytes.
        unsafe { start.write_bytes(0, bytes) };
        Ok(Self { start: start.cast(), len, layout })
    }
}

/// The memory that can be had without swapping, within a container's limit, where the system tells.
pub(crate) fn available_bytes() -> Option<usize> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // A container's own count of free memory leaves out the file cache, which can be had too.
    let in_container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    let bytes = system.available_memory().min(in_container);
    (system.total_memory() > 0).then(|| bytes.try_into().unwrap_or(usize::MAX))
}

impl<T> Deref for LargeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` allocated and zeroed `len` aligned items, and zero is a valid `T`.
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

impl<T> Drop for LargeSlice<T> {
    fn drop(&mut self) {
        // SAFETY: `start` came from `alloc` with this layout.
        unsafe { alloc::dealloc(self.start.as_ptr().cast(), self.layout) }
    }
}
