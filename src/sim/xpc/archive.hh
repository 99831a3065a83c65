#ifndef XPC_SIM_ARCHIVE_HH
#define XPC_SIM_ARCHIVE_HH

#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "mem/xpc_engine/types.hh"

namespace xpc
{

/**
 * Saves state for a checkpoint, or loads it. A class lists its members once,
 * in `transfer(Archive &)`, for both directions. Changing any such list
 * changes the format, and needs a new Version.
 */
class Archive
{
  public:
    static constexpr unsigned Version = 2;
    using Bytes = std::vector<std::uint8_t>;

    Archive() = default;
    explicit Archive(Bytes saved) : data(std::move(saved)), loading(true) {}

    const Bytes &bytes() const { return data; }
    bool isLoading() const { return loading; }

    template <typename... Items>
    void operator()(Items &...items)
    {
        (one(items), ...);
    }

  private:
    template <typename T, typename = void>
    struct Transfers : std::false_type
    {};

    template <typename T>
    struct Transfers<T, decltype(std::declval<T &>().transfer(
                            std::declval<Archive &>()))> : std::true_type
    {};

    template <typename T>
    void one(T &item)
    {
        if constexpr (Transfers<T>::value) {
            item.transfer(*this);
        } else if constexpr (std::is_trivially_copyable_v<T>) {
            copy(&item, sizeof(T));
        } else {
            Word size = item.size();
            one(size);
            item.resize(size);
            for (auto &element : item)
                one(element);
        }
    }

    template <typename A, typename B>
    void one(std::pair<A, B> &pair)
    {
        (*this)(pair.first, pair.second);
    }

    template <typename Key, typename Value>
    void one(std::map<Key, Value> &map)
    {
        std::vector<std::pair<Key, Value>> items(map.begin(), map.end());
        one(items);
        if (loading)
            map = {items.begin(), items.end()};
    }

    void copy(void *item, std::size_t size)
    {
        if (!loading) {
            const auto *first = static_cast<const std::uint8_t *>(item);
            data.insert(data.end(), first, first + size);
            return;
        }
        if (size > data.size() - position)
            throw std::runtime_error("xpc's saved state is cut short");
        std::memcpy(item, data.data() + position, size);
        position += size;
    }

    Bytes data;
    std::size_t position = 0;
    bool loading = false;
};

} // namespace xpc

#endif // XPC_SIM_ARCHIVE_HH
