// Memory for the kernels. Every block is charged to one Arena, so a search cannot pass its limit unnoticed.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>
#include <vector>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace keyturn {

// Owns the blocks of one search. Passing the limit throws bad_alloc, just as a failed allocation does.
class Arena {
  public:
    size_t limit = SIZE_MAX, used = 0;

    Arena() {}
    Arena(const Arena&) = delete;
    ~Arena() { clear(); }

    size_t add_block() {
        if (!free_indices.empty()) {
            size_t index = free_indices.back();
            free_indices.pop_back();
            return index;
        }
        if (blocks.empty()) blocks.reserve(64);
        blocks.push_back({});
        return blocks.size() - 1;
    }

    // Enlarge a block, keeping its contents. One that was empty comes back zeroed.
    void* grow(size_t index, size_t bytes) {
        Block& block = blocks[index];
        if (used + (bytes - block.bytes) > limit) throw std::bad_alloc();
        void* data = fits_bump(bytes) ? from_bump(block, bytes) : enlarged(block, bytes);
        if (!data) throw std::bad_alloc();
        used += bytes - block.bytes;
        block = {data, bytes};
        return data;
    }

    void empty(size_t index) {
        if (!blocks[index].data) return;
        release(blocks[index]);
        used -= blocks[index].bytes;
        blocks[index] = {};
    }

    void remove_block(size_t index) {
        empty(index);
        free_indices.push_back(index);
    }

    void clear() {
        for (size_t index = 0; index < blocks.size(); index++) empty(index);
        std::free(std::exchange(bump_buffer, nullptr));
        bump_used = 0;
    }

  private:
    struct Block {
        void* data = nullptr;
        size_t bytes = 0;
    };
    std::vector<Block> blocks;
    std::vector<size_t> free_indices;  // indices of blocks that can be added again

    // A bump allocator for the first small blocks, never reused: a tiny level would spend most of its time in malloc.
    // Its buffer is held only until `clear`, so the searches of a batch all get the same one, which is in the cache.
    static constexpr size_t BUMP_BYTES = 12 << 10;
    char* bump_buffer = nullptr;
    size_t bump_used = 0;

    bool is_bumped(Block block) { return uintptr_t(block.data) - uintptr_t(bump_buffer) < bump_used; }
    bool fits_bump(size_t bytes) {
#ifdef NDEBUG
        return bytes <= BUMP_BYTES / 6 && bump_used + bytes < BUMP_BYTES;
#else
        return false;  // so that the sanitizers see every block's ends
#endif
    }
    void* from_bump(Block block, size_t bytes) {
        if (!bump_buffer && !(bump_buffer = static_cast<char*>(std::malloc(BUMP_BYTES)))) return nullptr;
        void* data = std::memset(bump_buffer + bump_used, 0, bytes);
        bump_used += bytes / 8 * 8 + 8;
        return moved(block, data);
    }

    void* from_heap(Block block, size_t bytes) {
        if (block.data && !is_bumped(block)) return std::realloc(block.data, bytes);
        void* data = std::calloc(bytes, 1);
        return data ? moved(block, data) : nullptr;
    }
    void* moved(Block block, void* data) {
        if (block.data) {
            std::memcpy(data, block.data, block.bytes);
            free_small(block);
        }
        return data;
    }
    void free_small(Block block) {
        if (!is_bumped(block)) std::free(block.data);
    }

#ifdef __linux__
    // Large blocks bypass malloc, which would keep freed ones resident. Huge pages make them quick to touch and to
    // free.
    static constexpr size_t LARGE = 2 << 20;

    void* enlarged(Block block, size_t bytes) {
        if (bytes < LARGE) return from_heap(block, bytes);
        bool mapped = block.bytes >= LARGE;
        void* data = mapped ? mremap(block.data, block.bytes, bytes, MREMAP_MAYMOVE)
                            : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (data == MAP_FAILED) return nullptr;
        madvise(data, bytes, MADV_HUGEPAGE);
        return mapped ? data : moved(block, data);
    }
    void release(Block block) { block.bytes < LARGE ? free_small(block) : void(munmap(block.data, block.bytes)); }
#else
    void* enlarged(Block block, size_t bytes) { return from_heap(block, bytes); }
    void release(Block block) { free_small(block); }
#endif
};

// A growable array of plain values in an Arena. Indexing is checked unless NDEBUG is set.
template <class T>
class Array {
  public:
    T* data = nullptr;
    int64_t size = 0;

    // Reset to `count` zeroed items.
    void open(Arena* owner, int64_t count = 0) {
        if (arena) close();
        else {
            arena = owner;
            block = owner->add_block();
        }
        if (count) reserve(count);
        size = count;
    }
    void close() {
        arena->empty(block);
        data = nullptr;
        size = capacity = 0;
    }
    // Close, and stop using the arena.
    void give_back() {
        if (arena) arena->remove_block(block);
        *this = {};
    }

    T& operator[](int64_t index) {
        assert(0 <= index && index < size);
        return data[index];
    }
    const T& operator[](int64_t index) const {
        assert(0 <= index && index < size);
        return data[index];
    }
    T* begin() const { return data; }
    T* end() const { return data + size; }
    void fill(T value) { std::fill(data, data + size, value); }
    void swap(Array& other) { std::swap(*this, other); }
    void clear() { size = 0; }
    T pop() {
        assert(size > 0);
        return data[--size];
    }
    void push(T value) { *extend(1) = value; }
    void insert(int64_t index, T value) {
        for (T* item = extend(1); item > data + index; item--) item[0] = item[-1];
        data[index] = value;
    }
    void erase(int64_t index) {
        for (size--; index < size; index++) data[index] = data[index + 1];
    }

    // Make room for `count` more items, and return the first. They are not zeroed.
    T* extend(int64_t count) {
        if (size + count > capacity) make_room(size + count);
        size += count;
        return data + size - count;
    }

  private:
    Arena* arena = nullptr;
    size_t block = 0;
    int64_t capacity = 0;

    void reserve(int64_t count) {
        data = static_cast<T*>(arena->grow(block, count * sizeof(T)));
        capacity = count;
    }
    // Unused capacity counts against the limit, so large arrays grow in small steps.
    void make_room(int64_t needed) {
        int64_t step = capacity * sizeof(T) < (8 << 20) ? std::max<int64_t>(capacity, 64) : capacity / 8;
        reserve(std::max(needed, capacity + step));
    }
};

}  // namespace keyturn
