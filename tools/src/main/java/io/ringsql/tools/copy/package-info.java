/**
 * Copies a keyspace from one store to another. Every cell keeps its timestamp, so a copy keeps no
 * record of how far it is: one that was cut short is finished by writing all of them again.
 */
@NullMarked
package io.ringsql.tools.copy;

import org.jspecify.annotations.NullMarked;
