/** Follows Spring Cloud's configuration refresh. Not for applications to import. */
@NullMarked
package io.workerpool.spring.refresh;

import org.jspecify.annotations.NullMarked;
