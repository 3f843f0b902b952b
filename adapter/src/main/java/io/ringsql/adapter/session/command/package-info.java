/** The statements that neither query nor write rows: DDL, settings, listings and EXPLAIN. */
@NullMarked
package io.ringsql.adapter.session.command;

import org.jspecify.annotations.NullMarked;
