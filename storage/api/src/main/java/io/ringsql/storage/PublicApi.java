package io.ringsql.storage;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a type that programs may use. Any other type can change in any release, public or not. */
@Documented
@Target(ElementType.TYPE)
public @interface PublicApi {}
