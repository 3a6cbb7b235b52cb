/** What one package of the starter offers to another, so that neither knows the other's libraries. Not for applications. */
@NullMarked
package io.workerpool.spring.contract;

import org.jspecify.annotations.NullMarked;
