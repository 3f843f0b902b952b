/** What each statement did, noted while it runs and kept for a while after it ends. */
@NullMarked
package io.ringsql.adapter.session.history;

import org.jspecify.annotations.NullMarked;
