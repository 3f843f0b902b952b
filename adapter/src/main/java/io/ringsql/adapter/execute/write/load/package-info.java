/** What a load checks and keeps on disk before it writes its first row. */
@NullMarked
package io.ringsql.adapter.execute.write.load;

import org.jspecify.annotations.NullMarked;
