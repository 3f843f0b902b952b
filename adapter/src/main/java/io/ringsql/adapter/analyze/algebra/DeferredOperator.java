package io.ringsql.adapter.analyze.algebra;

/** Marks an operator whose calls are never constants, even if their operands are. */
public interface DeferredOperator {}
