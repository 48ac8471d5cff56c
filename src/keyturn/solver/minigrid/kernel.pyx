"""Binds the MiniGrid kernel, which is C++: see planner.hpp."""

cimport cython
from libcpp cimport bool
from libcpp.string cimport string
from libcpp.vector cimport vector

from keyturn.solver.search.budget cimport Budget, Search
from keyturn.solver.search.native cimport Bounds, Meter


cdef extern from "minigrid/planner.hpp" namespace "keyturn::minigrid" nogil:
    cdef enum:
        NONE

    cdef struct Object:
        int shape, colour, cell, content, roles

    cdef struct Door:
        int colour, cell, state, roles

    cdef struct Clause:
        int verb
        bool is_second, is_strict
        vector[int] cells

    cdef struct Task:
        int stride
        string terrain
        int cell, heading, hand, done, steps_left, variant, losing_cell, anchor_cell
        vector[Object] objects
        vector[Door] doors
        vector[Clause] clauses

    cdef struct Tuning:
        bool abstraction, heuristics
        int patience

    bool find_plan(Meter& meter, const Task& task, int first, Tuning tuning, Bounds& bounds) except +
    bool changes_nothing(const Task& task, int action) except +


@cython.final
cdef class CompiledTask:
    """A `keyturn.minigrid.task.Task`. `tuning` overrides the fields of `Tuning` in abstract_search.hpp."""

    cdef Task task
    cdef Tuning tuning

    def __init__(self, task, **tuning):
        self.task.stride, self.task.terrain = task.stride, task.terrain
        self.task.cell, self.task.heading, self.task.hand = task.cell, task.heading, task.hand
        self.task.done, self.task.steps_left = task.done, task.steps_left
        self.task.variant, self.task.losing_cell = task.variant, task.losing_cell
        self.task.anchor_cell = task.anchor_cell
        for shape, colour, cell, content, roles in task.objects:
            self.task.objects.push_back(Object(shape, colour, cell, content, roles))
        for colour, cell, state, roles in task.doors:
            self.task.doors.push_back(Door(colour, cell, state, roles))
        for verb, is_second, is_strict, cells in task.clauses:
            self.task.clauses.push_back(Clause(verb, is_second, is_strict, cells))
        if tuning:
            self.tuning = <object>self.tuning | tuning

    def changes_nothing(self, int action):
        return changes_nothing(self.task, action)


@cython.final
cdef class PlanSearch(Search):
    """A shortest plan after the action `first`, given that none has under `lower` steps. Its route has a character
    for each action, whose code is the action's number."""

    cdef CompiledTask task
    cdef int first
    cdef readonly bint is_out_of_steps

    def __init__(self, Budget budget not None, CompiledTask task not None, first=None, int lower=1):
        self.budget, self.task, self.first = budget, task, NONE if first is None else first
        budget.bounds.lower = max(lower, 1)

    cdef int run(self) except -1 nogil:
        self.is_out_of_steps = find_plan(self.budget.meter, self.task.task, self.first, self.task.tuning,
                                         self.budget.bounds)
        return 0
