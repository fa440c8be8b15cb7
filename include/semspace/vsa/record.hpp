#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/decoding.hpp>
#include <semspace/vsa/detail/decoder.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/label_range.hpp>

// A record is the sum of role * filler. Roles and fillers may come from one memory or from two.
namespace semspace {

template <LabelType Role = std::string, LabelType Filler = Role>
using Fields = std::vector<std::pair<Role, Filler>>;

namespace detail {

/// Binding commutes, so a filler that is also a role would read as a field of its own.
template <LabelType Role, LabelType Filler>
void require_no_role_as_filler(const ItemMemory<Role>& roles, const std::vector<Index>& used_roles,
                               const ItemMemory<Filler>& fillers,
                               const std::vector<Index>& used_fillers) {
  const RowSet taken(storage_of(roles).rows(), used_roles);
  for (const Index filler : used_fillers) {
    if (!taken.find(storage_of(fillers)[filler])) continue;
    throw InvalidArgument('"' + label_text(fillers.labels()[filler]) +
                          "\" is both a role and a filler, which a record cannot tell apart; "
                          "keep the roles in a memory with another seed");
  }
}

template <LabelType Role, LabelType Filler>
Fields<Role, Filler> decode_fields(const ItemMemory<Role>& roles, const std::vector<Index>& wanted,
                                   const ItemMemory<Filler>& fillers, const Bundle& code,
                                   const DecodeOptions& options) {
  require_decodable(roles, code);
  require_decodable(fillers, code);
  require_within_capacity("record", code, fillers.size());
  require_searchable("record", std::ssize(wanted), fillers.size());
  std::vector<Slot> slots;
  slots.reserve(wanted.size());
  for (const Index role : wanted) {
    slots.push_back({.candidates = storage_of(fillers).rows(),
                     .key = hypervector_at(storage_of(roles).rows(), role)});
  }
  DecoderBudget budget(options);
  Fields<Role, Filler> fields;
  std::vector<Index> found_roles;
  std::vector<Index> found_fillers;
  for (const SlotItem& term :
       decode_slots("record", fillers, code, slots, Filling::optional, budget)) {
    found_roles.push_back(wanted[term.slot]);
    found_fillers.push_back(term.item);
    fields.emplace_back(roles.labels()[wanted[term.slot]], fillers.labels()[term.item]);
  }
  require_no_duplicates("record", roles, found_roles);
  require_no_role_as_filler(roles, wanted, fillers, found_fillers);
  return fields;
}

}  // namespace detail

/// The sum of roles[role] * fillers[filler]. Throws `UnknownLabel`, and `InvalidArgument` if a role
/// is repeated or has the vector of one of the fillers.
template <LabelType Role, LabelType Filler>
Bundle encode_record(const ItemMemory<Role>& roles, const ItemMemory<Filler>& fillers,
                     const std::type_identity_t<Fields<Role, Filler>>& fields) {
  detail::bits::require_same_dimensions(roles.dimensions(), fillers.dimensions());
  Bundle code = detail::empty_code(roles.dimensions());
  detail::bits::Accumulator accumulator(storage_of(code), 2);
  std::vector<Index> used_roles;
  std::vector<Index> used_fillers;
  for (const auto& [role, filler] : fields) {
    used_roles.push_back(roles.labels().position(role));
    used_fillers.push_back(fillers.labels().position(filler));
    accumulator.add_product(storage_of(roles)[used_roles.back()],
                            storage_of(fillers)[used_fillers.back()]);
  }
  accumulator.flush();

  std::ranges::sort(used_roles);
  if (const auto repeat = std::ranges::adjacent_find(used_roles); repeat != used_roles.end())
    throw InvalidArgument("the role \"" + label_text(roles.labels()[*repeat]) + "\" is repeated");
  detail::require_no_role_as_filler(roles, used_roles, fillers, used_fillers);
  return code;
}

template <LabelType Label>
Bundle encode_record(const ItemMemory<Label>& memory,
                     const std::type_identity_t<Fields<Label>>& fields) {
  return encode_record(memory, memory, fields);
}

/// The filler of `role`, or nothing if none stands above chance. It takes one search, and works on
/// noisy records and with a role that only resembles the stored one. A record of more than about
/// D / 150 fields can hide its fillers in noise: `decode_record` reads far fuller ones.
template <LabelType Role, LabelType Filler, AnyHypervector Code>
std::optional<Match<Filler>> read_field(const ItemMemory<Role>& roles,
                                        const ItemMemory<Filler>& fillers, const Code& record,
                                        LabelView<Role> role, const CleanupOptions& options = {}) {
  return fillers.recognize(record * roles[role], options);
}

template <LabelType Label, AnyHypervector Code>
std::optional<Match<Label>> read_field(const ItemMemory<Label>& memory, const Code& record,
                                       LabelView<Label> role, const CleanupOptions& options = {}) {
  return read_field(memory, memory, record, role, options);
}

/// The fields that encode to exactly `code`, in the order of `roles`. Each round of the decoder
/// costs one search of `fillers` a role. Throws `DecodeError`, and `LimitExceeded` for more than
/// 400 million pairs of a role and a filler.
template <LabelType Role, LabelType Filler>
Fields<Role, Filler> decode_record(const ItemMemory<Role>& roles, const ItemMemory<Filler>& fillers,
                                   const Bundle& code, const DecodeOptions& options = {}) {
  const auto all = detail::label_positions(roles.labels(), roles.labels());
  return detail::decode_fields(roles, all, fillers, code, options);
}

/// With one memory, `roles` names the labels that the record may use as roles.
template <LabelType Label, LabelRange<Label> Roles = std::initializer_list<Label>>
Fields<Label> decode_record(const ItemMemory<Label>& memory, const Bundle& code, Roles&& roles,
                            const DecodeOptions& options = {}) {
  LabelIndex<Index> distinct;
  detail::for_each_position(memory.labels(), std::forward<Roles>(roles),
                            [&](Index role) { distinct.add(role); });
  return detail::decode_fields(memory, {distinct.begin(), distinct.end()}, memory, code, options);
}

}  // namespace semspace
