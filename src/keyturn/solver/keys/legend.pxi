"""A plain level's legend -> the numbers of its names, and the codes of its cells."""

cdef enum:
    LARGE_LEVEL = 1 << 21  # cells
    LETTERS = 26
    NO_LETTER = LETTERS  # in place of a name's number


cdef uint8_t letter_code(tile) except 255:
    """Its code if the names a to z were numbered from 0, and all others were NO_LETTER."""
    cdef str kind = <str?>tile.basic_type, name
    if kind != "key" and kind != "door":
        return WALL if kind == "wall" else EXIT if kind == "exit" else FLOOR
    name = <str?>(tile.name if kind == "key" else tile.key)
    cdef int letter = ord(name[0]) - ord("a") if len(name) == 1 else NO_LETTER
    return (KEY if kind == "key" else DOOR) + (letter if 0 <= letter < LETTERS else NO_LETTER)


cdef inline uint8_t own_code(int character) noexcept:
    """The same for what a character means in boj1194."""
    if character >= ord("A"):
        return KEY + character - ord("a") if character >= ord("a") else DOOR + character - ord("A")
    return WALL if character == ord("#") else EXIT if character == ord("1") else FLOOR


cdef list letters_in(uint64_t letters):
    return [chr(ord("a") + letter) for letter in range(LETTERS) if letters >> letter & 1]


@cython.final
@cython.no_gc
cdef class KeyLegend:
    """`count` names matter: those that have a key, and a door unless the goal is every key. They are numbered in order.

    Where every name is a letter, sets of names are bitmasks, and no Python objects are made for them.
    A tile of None is that of its character in boj1194.
    """

    cdef readonly int count
    cdef dict legend
    cdef vector[uint8_t] letter_codes  # of each tile
    cdef uint64_t letters, door_letters  # the letters that matter, and those that doors ask for
    cdef list tile_names, all_names  # of each tile, and those that matter; None where every name is a letter
    cdef set all_doors

    def __init__(self, dict legend, bint wants_all):
        cdef uint64_t key_letters = 0
        cdef uint8_t code
        self.legend = legend
        self.letter_codes.reserve(len(legend))
        for character, tile in legend.items():
            code = own_code(ord(character)) if tile is None else known_tiles.code_of(character, tile, letter_code)
            self.letter_codes.push_back(FLOOR if code == EXIT and wants_all else code)
            key_letters |= key_in(code)
            self.door_letters |= lock_on(code)
        self.letters = key_letters if wants_all else key_letters & self.door_letters  # other keys are floor
        self.count = count_bits(self.letters)
        if (key_letters | self.door_letters) & bit(NO_LETTER):
            self.read_names(wants_all)

    cdef int read_names(self, bint wants_all) except -1:
        cdef set keys = set()
        cdef uint8_t code
        self.tile_names, self.all_doors = [], set()
        for tile in self.legend.values():
            code = self.letter_codes[len(self.tile_names)]
            name = tile.name if code & KEY else tile.key if code & DOOR else None
            self.tile_names.append(name)
            if name is not None:
                (keys if code & KEY else self.all_doors).add(name)
        self.all_names = sorted(keys if wants_all else keys & self.all_doors)
        self.count = len(self.all_names)
        return 0

    @property
    def names(self):
        """Those that matter, sorted."""
        return letters_in(self.letters) if self.all_names is None else self.all_names

    @property
    def keyless(self):
        """The names that doors ask for and that no key has, sorted."""
        if self.all_names is None:
            return letters_in(self.door_letters & ~self.letters)
        return sorted(self.all_doors.difference(self.all_names))

    @property
    def doors(self):
        """All the names that doors ask for."""
        return set(letters_in(self.door_letters)) if self.all_names is None else self.all_doors

    def encode(self, str cells, list names=None):
        """A code for each cell. A key whose name is not listed counts as floor, and such a door as a wall.

        By default, the names are those that matter.
        """
        cdef vector[uint8_t] codes = self.letter_codes
        cdef dict numbers = None
        cdef size_t index
        cdef int number, letter
        if names is not None or self.all_names is not None:
            numbers = {name: number for number, name in enumerate(self.all_names if names is None else names)}
        for index in range(codes.size()):
            if codes[index] < KEY:
                continue
            letter = name_of(codes[index])
            if numbers is not None:
                number = numbers.get(chr(ord("a") + letter) if letter < LETTERS else self.tile_names[index], NONE)
            else:
                number = count_bits(self.letters & bit(letter) - 1) if self.letters & bit(letter) else NONE
            codes[index] = codes[index] - letter + number if number != NONE else FLOOR if codes[index] & KEY else WALL
        if len(cells) < LARGE_LEVEL:
            return translate(cells, self.legend, codes.data())
        cdef LargeCodes encoded = LargeCodes(len(cells))
        translate_into(cells, self.legend, codes.data(), encoded.codes.data)
        return encoded
