//! Asks the processor for all of a value's memory at once.
//!
//! Among many connections, one has left the cache by its next request. That request would otherwise
//! wait for a dozen parts of it, one after another.

const CACHE_LINE_BYTES: usize = 64;

pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).addr(), size_of_val(value));
}

/// Prefetches the value at each call, without borrowing it. A call is harmless after it has gone.
pub fn prefetcher<T>(value: &T) -> impl Fn() + use<T> {
    let start = std::ptr::from_ref(value).addr();
    move || prefetch_bytes(start, size_of::<T>())
}

#[inline]
fn prefetch_bytes(start: usize, size: usize) {
    const NEAREST_CACHE: i32 = 0;
    for line in start / CACHE_LINE_BYTES..(start + size).div_ceil(CACHE_LINE_BYTES) {
        let address = std::ptr::without_provenance(line * CACHE_LINE_BYTES);
        branches::prefetch_read_data::<u8, NEAREST_CACHE>(address);
    }
}
