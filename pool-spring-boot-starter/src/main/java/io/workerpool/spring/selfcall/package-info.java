/** Finds a bean's calls to its own pooled methods in its class files. Not for applications to import. */
@NullMarked
package io.workerpool.spring.selfcall;

import org.jspecify.annotations.NullMarked;
