/** PostgreSQL's types, and which of them each of ours is to a client of its protocol. */
@NullMarked
package io.ringsql.adapter.type.postgres;

import org.jspecify.annotations.NullMarked;
