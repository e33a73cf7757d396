// What kernels call in place of flang's runtime: loops that LLVM inlines and folds.
//
// `runtime.rs` instantiates each routine for the rank of one of its arguments, and for whether that
// has a derived type. A routine takes the leading arguments of the one that it stands for.

#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)

using Index = long;

// `heap.rs` gives these their meaning.
char *allocate_block(Index bytes) asm("malloc.in_kernel");
void release_block(char *block) asm("free.in_kernel");
void stop_reallocation() asm("realloc.in_kernel");

// Unless LLVM shows it to be dead, this is a call of the runtime, and the kernel is refused.
#define REFUSE(ROUTINE)                                                     \
  do {                                                                      \
    void ROUTINE##_of_the_runtime() asm("_FortranA" #ROUTINE ".in_kernel"); \
    ROUTINE##_of_the_runtime();                                             \
  } while (0)

// Whether LLVM can show a condition to hold, once all is inlined.
inline bool is_proved(bool condition) { return __builtin_constant_p(condition) && condition; }

// Calls `step` with each number below `COUNT`. A loop would keep descriptors in memory.
template <int COUNT> void each(auto step) {
  if constexpr (COUNT > 0) each<COUNT - 1>(step), step(COUNT - 1);
}

// Descriptors ------------------------------------------------------------------------------------

// As in `ISO_Fortran_binding.h`.
enum Type : char {
  INT8 = 7,
  INT64 = 10,
  LOGICAL2 = 13,
  LOGICAL8 = 15,
  REAL4 = 27,
  REAL8 = 28,
  LOGICAL1 = 39,
  CHARACTER1 = 40,
  CHARACTER2 = 43,
  CHARACTER4 = 44,
};
enum Attribute : char { ALLOCATABLE = 2 };

struct Header {
  char *base;
  Index length;
  int version;
  char rank;
  Type type;
  Attribute attribute;
  char extra;
};

// Flang 22's `__fortran_type_info::derivedtype`.
struct DerivedType {
  char members[428];
  bool has_parent, needs_no_initialization, needs_no_destruction, needs_no_finalization,
      has_no_defined_assignment;
};

template <int RANK> struct Fields : Header {
  struct {
    Index lower, extent, stride;
  } dimensions[RANK];
  const DerivedType *derived;
};

template <int RANK> struct Descriptor {
  Fields<RANK> *fields;
  Descriptor(void *address) : fields(static_cast<Fields<RANK> *>(address)) {}
  Fields<RANK> *operator->() const { return fields; }
  Header &operator*() const { return *fields; }
};

// Whether an element is no more than its bytes.
template <bool IS_DERIVED, int RANK> bool is_plain(Descriptor<RANK> array) {
  if constexpr (!IS_DERIVED) return true;
  const DerivedType *type = array->derived;
  return type->needs_no_destruction & type->needs_no_finalization & type->has_no_defined_assignment;
}

// Arrays -----------------------------------------------------------------------------------------

template <int RANK> struct Position {
  Index along[RANK + 1];
};

template <int RANK> struct Array {
  char *base;
  Index length;
  Position<RANK> extents, strides;

  char *operator[](const Position<RANK> &at) const {
    Index offset = 0;
    each<RANK>([&](int d) { offset += at.along[d] * strides.along[d]; });
    return base + offset;
  }

  Index size() const {
    Index product = 1;
    each<RANK>([&](int d) { product *= extents.along[d]; });
    return product;
  }

  // An array of this shape whose elements follow one another from `start`.
  Array packed_at(char *start) const {
    Array packed = {start, length, extents, {}};
    Index stride = length;
    each<RANK>([&](int d) { packed.strides.along[d] = stride, stride *= extents.along[d]; });
    return packed;
  }

  Array packed_anew() const { return packed_at(allocate_block(size() * length)); }

  // The same elements, in the order of their addresses.
  Array ordered(bool descends) const {
    Array turned = *this;
    each<RANK>([&](int d) {
      Index stride = strides.along[d];
      bool turns = (stride < 0) != descends;
      turned.base += turns ? (extents.along[d] - 1) * stride : 0;
      turned.strides.along[d] = turns ? -stride : stride;
    });
    return turned;
  }

  bool steps_like(const Array &other) const {
    bool is_equal = true;
    each<RANK>([&](int d) { is_equal &= strides.along[d] == other.strides.along[d]; });
    return is_equal;
  }

  // Visits each position, in the order of array elements.
  template <int D = RANK> void walk(auto visit, Position<RANK> at = {}) const {
    if constexpr (D == 0) {
      visit(at);
    } else {
      for (Index i = 0; i < extents.along[D - 1]; i++) at.along[D - 1] = i, walk<D - 1>(visit, at);
    }
  }
};

template <int RANK> Array<RANK> array_of(Descriptor<RANK> it) {
  Array<RANK> array = {it->base, it->length, {}, {}};
  each<RANK>([&](int d) {
    array.extents.along[d] = it->dimensions[d].extent;
    array.strides.along[d] = it->dimensions[d].stride;
  });
  return array;
}

// An argument that has the shape of another, or is a scalar that stands for each element.
template <int RANK> Array<RANK> conforming(Descriptor<RANK> it) {
  return it->rank ? array_of(it) : Array<RANK>{it->base, it->length, {}, {}};
}

// Makes `it` describe `array`, with lower bounds of 1.
template <int RANK> void describe(Descriptor<RANK> it, const Array<RANK> &array) {
  it->base = array.base, it->length = array.length;
  each<RANK>(
      [&](int d) { it->dimensions[d] = {1, array.extents.along[d], array.strides.along[d]}; });
}

inline void copy_element(char *to, const char *from, Index length) {
  // The pointers' type sets the width of the accesses, which the Fabric serves at any alignment.
  if (is_proved(length % 4 == 0)) {
    __builtin_memmove((int *)to, (const int *)from, length);
  } else {
    __builtin_memmove(to, from, length);
  }
}

template <int RANK> void copy(const Array<RANK> &to, const Array<RANK> &from) {
  to.walk([&](auto &at) { copy_element(to[at], from[at], from.length); });
}

// A copy between arrays that may overlap.
template <int RANK> void move(const Array<RANK> &to, const Array<RANK> &from) {
  // As `memmove` does, it starts at the end that is not overwritten.
  bool descends = to.base > from.base;
  if (!is_proved(to.steps_like(from))) {
    Array<RANK> saved = from.packed_anew();
    copy(saved, from), copy(to, saved), release_block(saved.base);
  } else if (!is_proved(from.strides.along[0] == from.length)) {
    copy(to.ordered(descends), from.ordered(descends));
  } else if (descends) {
    // Fixed strides pay for a second loop, as an overlap test can then free its accesses.
    copy(to.ordered(true), from.ordered(true));
  } else {
    copy(to.ordered(false), from.ordered(false));
  }
}

template <class T> T load(const char *address) {
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

inline Index load_integer(const char *address, Index length) {
  return length == 1   ? load<signed char>(address)
         : length == 2 ? load<short>(address)
         : length == 4 ? load<int>(address)
                       : load<Index>(address);
}

template <int RANK> bool holds(const Array<RANK> &mask, const Position<RANK> &at) {
  return load_integer(mask[at], mask.length) != 0;
}

// Assignment and allocation ----------------------------------------------------------------------

// Strings of unequal lengths would be cut or padded.
inline bool may_need_padding(const Header &to, const Header &from) {
  bool is_text = from.type == CHARACTER1 || from.type == CHARACTER2 || from.type == CHARACTER4;
  return is_proved(is_text) && !is_proved(to.length == from.length);
}

// Only where `from` is a pointer can strings get past `may_need_padding`.
inline bool has_equal_length(const Header &to, const Header &from) {
  return __builtin_constant_p(from.type) || to.length == from.length;
}

template <int RANK> bool can_take(Descriptor<RANK> to, Descriptor<RANK> from) {
  bool fits = to->base != nullptr && has_equal_length(*to, *from);
  each<RANK>([&](int d) { fits &= to->dimensions[d].extent == from->dimensions[d].extent; });
  return fits;
}

// To a whole allocatable array.
template <int RANK, bool IS_DERIVED> void AssignWhole(Descriptor<RANK> to, Descriptor<RANK> from) {
  if (!is_plain<IS_DERIVED>(from) || may_need_padding(*to, *from)) REFUSE(Assign);
  Array<RANK> source = array_of(from);
  // Only the kernel's own variables have attributes that LLVM knows.
  if (is_proved(to->attribute == ALLOCATABLE) && !to->base) {
    describe(to, source.packed_anew());
    each<RANK>([&](int d) { to->dimensions[d].lower = from->dimensions[d].lower; });
  }
  if (!can_take(to, from)) return stop_reallocation();
  Array<RANK> target = source.packed_at(to->base);
  // A packed source of that shape is the target itself, or lies apart from it.
  is_proved(source.steps_like(target)) ? copy(target, source) : move(target, source);
}

template <int RANK, bool IS_DERIVED> void Assign(Descriptor<RANK> to, Descriptor<RANK> from) {
  if (is_proved(to->attribute == ALLOCATABLE)) return AssignWhole<RANK, IS_DERIVED>(to, from);
  if (!is_plain<IS_DERIVED>(from) || may_need_padding(*to, *from)) REFUSE(Assign);
  if (!(to->attribute == ALLOCATABLE ? can_take(to, from) : has_equal_length(*to, *from)))
    return stop_reallocation();
  Array<RANK> target = array_of(to), source = array_of(from);
  // They are equal, so only one set is loaded.
  source.extents = target.extents;
  move(target, source);
}

// Of a scalar to each element.
template <int RANK, bool IS_DERIVED> void AssignEach(Descriptor<RANK> to, Descriptor<0> from) {
  if (!is_plain<IS_DERIVED>(from) || may_need_padding(*to, *from)) REFUSE(Assign);
  copy(array_of(to), {from->base, from->length, {}, {}});
}

// Default values are not modelled, so the kernel is refused unless it overwrites them all.
[[gnu::const]] char default_byte() noexcept asm("_FortranAInitialize.in_kernel");

template <int RANK, bool IS_DERIVED> void Initialize(Descriptor<RANK> it) {
  if constexpr (IS_DERIVED) {
    if (it->derived->needs_no_initialization) return;
    Array<RANK> array = array_of(it);
    array.walk([&](auto &at) { __builtin_memset(array[at], default_byte(), array.length); });
  }
}

template <int RANK, bool>
void AllocatableSetBounds(Descriptor<RANK> it, int dimension, Index lower, Index upper) {
  each<RANK>([&](int d) {
    if (d == dimension)
      it->dimensions[d] = {upper < lower ? 1 : lower, upper < lower ? 0 : upper - lower + 1, 0};
  });
}

template <int RANK, bool IS_DERIVED>
void AllocatableApplyMold(Descriptor<RANK> it, Descriptor<RANK> mold) {
  if (IS_DERIVED || may_need_padding(*it, *mold)) REFUSE(AllocatableApplyMold);
  if (mold->rank) each<RANK>([&](int d) { it->dimensions[d] = mold->dimensions[d]; });
}

template <int RANK, bool IS_DERIVED> Array<RANK> allocate(Descriptor<RANK> it) {
  if (it->base || !is_plain<IS_DERIVED>(it)) REFUSE(AllocatableAllocate);
  Array<RANK> array = array_of(it).packed_anew();
  it->base = array.base;
  each<RANK>([&](int d) { it->dimensions[d].stride = array.strides.along[d]; });
  return array;
}

template <int RANK, bool IS_DERIVED> int AllocatableAllocate(Descriptor<RANK> it) {
  allocate<RANK, IS_DERIVED>(it), Initialize<RANK, IS_DERIVED>(it);
  return 0;
}

template <int RANK, bool IS_DERIVED>
int AllocatableAllocateSource(Descriptor<RANK> it, Descriptor<RANK> source) {
  if (may_need_padding(*it, *source)) REFUSE(AllocatableAllocateSource);
  copy(allocate<RANK, IS_DERIVED>(it), conforming(source));
  return 0;
}

template <int RANK, bool IS_DERIVED> int AllocatableDeallocate(Descriptor<RANK> it) {
  if (!it->base || !is_plain<IS_DERIVED>(it)) REFUSE(AllocatableDeallocate);
  release_block(it->base), it->base = nullptr;
  return 0;
}

// Sections that are passed as contiguous arguments -----------------------------------------------

template <int RANK, bool> bool IsContiguous(Descriptor<RANK> it) {
  Array<RANK> array = array_of(it), packed = array.packed_at(nullptr);
  bool is_packed = true;
  each<RANK>([&](int d) {
    is_packed &=
        (array.strides.along[d] == packed.strides.along[d]) | (array.extents.along[d] == 1);
  });
  return is_packed | (array.size() == 0);
}

template <int RANK, bool IS_DERIVED>
void CopyInAssign(Descriptor<RANK> temporary, Descriptor<RANK> variable) {
  if (!is_plain<IS_DERIVED>(variable)) REFUSE(CopyInAssign);
  Array<RANK> source = array_of(variable), packed = source.packed_anew();
  *temporary = *variable;
  if constexpr (IS_DERIVED) temporary->derived = variable->derived;
  describe(temporary, packed), copy(packed, source);
}

template <int RANK, bool>
void CopyOutAssign(Descriptor<RANK> variable, Descriptor<RANK> temporary) {
  if (variable.fields) copy(array_of(variable), array_of(variable).packed_at(temporary->base));
  release_block(temporary->base);
}

// Intrinsic functions ----------------------------------------------------------------------------

template <int RANK, bool> Index Size(Descriptor<RANK> array) { return array_of(array).size(); }

template <int RANK, bool> Index SizeDim(Descriptor<RANK> array, int dimension) {
  Index extent = 0;
  each<RANK>([&](int d) { extent = d + 1 == dimension ? array->dimensions[d].extent : extent; });
  return extent;
}

template <int RANK, bool IS_DERIVED>
void Spread(Descriptor<RANK + 1> result, Descriptor<RANK> source, int dimension, Index copies) {
  if (!is_plain<IS_DERIVED>(source)) REFUSE(Spread);
  Array<RANK> once = array_of(source);
  Array<RANK + 1> repeated = {once.base, once.length, {}, {}};
  each<RANK + 1>([&](int d) {
    auto pick = [&](const Position<RANK> &own, Index added) {
      return d + 1 == dimension  ? added
             : d + 1 < dimension ? own.along[d]
                                 : own.along[d ? d - 1 : 0];
    };
    repeated.extents.along[d] = pick(once.extents, copies > 0 ? copies : 0);
    repeated.strides.along[d] = pick(once.strides, 0);
  });
  Array<RANK + 1> packed = repeated.packed_anew();
  describe(result, packed), copy(packed, repeated);
}

template <int RANK, bool IS_DERIVED>
void Pack(Descriptor<1> result, Descriptor<RANK> source, Descriptor<RANK> mask, void *padding) {
  if (padding || !is_plain<IS_DERIVED>(source)) REFUSE(Pack);
  Array<RANK> all = array_of(source), wanted = conforming(mask);
  char *start = all.packed_anew().base;
  Index count = 0;
  all.walk([&](auto &at) {
    if (holds(wanted, at)) copy_element(start + count++ * all.length, all[at], all.length);
  });
  describe(result, {start, all.length, {count}, {all.length}});
}

template <int RANK, bool IS_DERIVED>
void Unpack(Descriptor<RANK> result, Descriptor<1> vector, Descriptor<RANK> mask,
            Descriptor<RANK> field) {
  if (!is_plain<IS_DERIVED>(vector)) REFUSE(Unpack);
  Array<1> values = array_of(vector);
  Array<RANK> wanted = array_of(mask), others = conforming(field);
  Array<RANK> packed = Array<RANK>{nullptr, values.length, wanted.extents, {}}.packed_anew();
  Index count = 0;
  packed.walk([&](auto &at) {
    copy_element(packed[at], holds(wanted, at) ? values[{count++}] : others[at], values.length);
  });
  describe(result, packed);
}

inline bool is_equal(const char *element, const Header &array, const Header &value) {
  auto is_integer = [](Type type) { return INT8 <= type && type <= INT64; };
  auto is_logical = [](Type type) {
    return type == LOGICAL1 || (LOGICAL2 <= type && type <= LOGICAL8);
  };
  if (array.type == REAL4 && value.type == REAL4)
    return load<float>(element) == load<float>(value.base);
  if (array.type == REAL8 && value.type == REAL8)
    return load<double>(element) == load<double>(value.base);
  Index left = load_integer(element, array.length), right = load_integer(value.base, value.length);
  if (is_logical(array.type)) return !left == !right;
  if (!is_integer(array.type) || !is_integer(value.type)) REFUSE(Findloc);
  return left == right;
}

// The subscripts of the first or the last element that equals `value`, as integers of `kind` bytes.
template <int RANK>
char *locate(Descriptor<RANK> source, Descriptor<0> value, int kind, Descriptor<RANK> mask,
             bool takes_last) {
  if (kind > 8) REFUSE(Findloc);
  Array<RANK> array = array_of(source);
  Position<RANK> found = {};
  array.walk([&](auto &at) {
    bool counts = (takes_last | !found.along[0]) & is_equal(array[at], *source, *value);
    if (mask.fields) counts &= holds(conforming(mask), at);
    each<RANK>([&](int d) { found.along[d] = counts ? at.along[d] + 1 : found.along[d]; });
  });
  char *subscripts = allocate_block(RANK * kind);
  each<RANK>([&](int d) { __builtin_memcpy(subscripts + d * kind, &found.along[d], kind); });
  return subscripts;
}

template <int RANK, bool>
void Findloc(Descriptor<1> result, Descriptor<RANK> array, Descriptor<0> value, int kind, void *,
             int, Descriptor<RANK> mask, bool takes_last) {
  describe(result, {locate(array, value, kind, mask, takes_last), kind, {RANK}, {kind}});
}

template <int RANK, bool>
void FindlocDim(Descriptor<0> result, Descriptor<RANK> array, Descriptor<0> value, int kind, int,
                void *, int, Descriptor<RANK> mask, bool takes_last) {
  if (RANK != 1) REFUSE(FindlocDim);
  result->base = locate(array, value, kind, mask, takes_last);
}

// To give the runtime's bits, this sums in `double` the squares of the other elements over the
// greatest.
template <class Real, int RANK> Real norm(const Array<RANK> &array) {
  double greatest = 0, sum = 0;
  array.walk([&](auto &at) {
    double next = __builtin_fabs(load<Real>(array[at]));
    bool is_first = greatest == 0, leads = next > greatest;
    double ratio = (leads ? greatest : next) / (leads ? next : greatest), square = ratio * ratio;
    sum = is_first ? sum : (leads ? sum * square : sum) + square;
    greatest = is_first || leads ? next : greatest;
  });
  return greatest * __builtin_sqrt(1 + sum);
}

template <int RANK, bool> float Norm2_4(Descriptor<RANK> array) {
  return norm<float>(array_of(array));
}
template <int RANK, bool> double Norm2_8(Descriptor<RANK> array) {
  return norm<double>(array_of(array));
}

#pragma clang attribute pop
