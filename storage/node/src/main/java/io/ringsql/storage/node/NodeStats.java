package io.ringsql.storage.node;

import io.ringsql.storage.Admin;
import io.ringsql.storage.node.handoff.HintCounts;

/**
 * How a node is, and how it sees its ring.
 *
 * @param members those in the ring, with any that is joining or leaving
 * @param membersUp those of them that answer this node, itself included
 * @param leads whether it leads the voters
 */
public record NodeStats(
    RequestCounts requests,
    Admin.Health health,
    HintCounts hints,
    int members,
    int membersUp,
    long epoch,
    boolean leads) {}
