package io.ringsql.adapter.plan.physical;

import java.util.Comparator;

/** One key of a sort. {@code order} is the ascending order of the column's type. */
public record SortKey(
    int column, Comparator<Object> order, boolean descending, boolean nullsFirst) {}
