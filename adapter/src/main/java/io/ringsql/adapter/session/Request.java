package io.ringsql.adapter.session;

import io.ringsql.adapter.runtime.Cancellation;

/**
 * How the caller wants one execution to go.
 *
 * @param maxRows the most rows to return, or 0 for all. A small one makes a scan a preview
 * @param pageRows how many rows to fetch from the store at a time, or 0 for the default
 */
public record Request(long maxRows, int pageRows, Cancellation cancellation) {}
