#ifndef XPC_ENGINE_CORE_ARCHIVE_HH
#define XPC_ENGINE_CORE_ARCHIVE_HH

#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "mem/xpc_engine/core/types.hh"

namespace xpc
{

/**
 * Saves state for a checkpoint, or loads it. A class lists its members once,
 * in `transfer(Archive &)`, for both directions. After a release, a change to
 * any such list needs a new Version, and a migration.
 */
class Archive
{
  public:
    /** The first is what sim/xpc/first_format.cc reads. */
    static constexpr unsigned FirstVersion = 2, Version = 7;
    using Names = std::vector<std::string>;
    using Bytes = std::vector<std::uint8_t>;

    Archive() = default;
    explicit Archive(Bytes saved, unsigned version = Version)
        : data(std::move(saved)), loading(true), version(version)
    {}

    const Bytes &bytes() const { return data; }
    bool isLoading() const { return loading; }
    bool isFirstFormat() const { return version == FirstVersion; }

    template <typename... Items>
    void operator()(Items &...items)
    {
        (one(items), ...);
    }

    /** For Registers::rest, whose form may be another version of gem5's. */
    void simulatorBytes(Bytes &bytes)
    {
        one(bytes);
        if (loading && !bytes.empty())
            convertSimulatorBytes(bytes);
    }
    std::function<void(Bytes &)> convertSimulatorBytes;

    /** Where each of the saved names lies among these. Throws for one that is
     * not there. */
    std::vector<std::size_t> placesOf(const std::string &kind,
                                      const Names &names);
    /** Values by numbers that were allocated, which another build may have
     * given out otherwise. The names of a kind are saved once. */
    void numbered(const std::string &kind, const Names &names, Word *values);
    /** By kind, the names as they were saved. */
    std::map<std::string, Names> savedNames;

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

    /** An object is saved where it is first met. A class with subclasses has a
     * Base, a kind() and a make(). */
    template <typename T>
    void one(std::shared_ptr<T> &pointer)
    {
        using Base = typename T::Base;
        const std::shared_ptr<Base> base = pointer;
        Word number =
            base
                ? numbers.emplace(base.get(), objects.size() + 1).first->second
                : 0;
        one(number);
        if (number > objects.size()) {
            std::shared_ptr<Base> object = base;
            if constexpr (std::is_polymorphic_v<Base>) {
                auto kind = loading ? typename Base::Kind{} : base->kind();
                one(kind);
                object = loading ? Base::make(kind) : base;
            } else if (loading) {
                object = std::make_shared<Base>();
            }
            objects.push_back(object);
            object->transfer(*this);
        }
        pointer =
            number
                ? std::static_pointer_cast<T>(
                      std::static_pointer_cast<Base>(objects.at(number - 1)))
                : nullptr;
    }

    template <typename T>
    void one(std::weak_ptr<T> &weak)
    {
        std::shared_ptr<T> pointer = weak.lock();
        one(pointer);
        weak = pointer;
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
    unsigned version = Version;
    std::vector<std::shared_ptr<void>> objects;
    std::map<const void *, Word> numbers; // their places there, from 1
};

} // namespace xpc

#endif // XPC_ENGINE_CORE_ARCHIVE_HH
