;; The glue between QuickJS and an Extism host. It holds only what JavaScript
;; cannot do; the rest is in guest/extism. link.go joins the two modules: an
;; import of "engine" is an export of the engine, and the engine's imports of
;; "env" are the exports here.
;;
;; A qjs_ function takes and gives JavaScript values in boxes: pointers to
;; 64-bit cells, which the receiver frees with qjs_free_value.
(module
  (import "engine" "qjs_call" (func $apply (param i32 i32 i32 i32) (result i32)))
  (import "engine" "qjs_dup_value" (func $keep (param i32) (result i32)))
  (import "engine" "qjs_eval_bytecode" (func $eval_bytecode (param i32 i32) (result i32)))
  (import "engine" "qjs_execute_pending_job" (func $run_job (result i32)))
  (import "engine" "qjs_free_cstring" (func $free_utf8 (param i32)))
  (import "engine" "qjs_free_value" (func $release (param i32)))
  (import "engine" "qjs_get_array_buffer" (func $buffer_bytes (param i32 i32) (result i32)))
  (import "engine" "qjs_get_context_ptr" (func $context (result i32)))
  (import "engine" "qjs_get_exception" (func $take_exception (result i32)))
  (import "engine" "qjs_get_float64" (func $number_of (param i32) (result f64)))
  (import "engine" "qjs_get_string_len" (func $utf8_of (param i32 i32) (result i32)))
  (import "engine" "qjs_get_undefined" (func $undefined (result i32)))
  (import "engine" "qjs_is_exception" (func $is_exception (param i32) (result i32)))
  (import "engine" "qjs_is_job_pending" (func $is_job_pending (result i32)))
  (import "engine" "qjs_new_number" (func $new_number (param f64) (result i32)))
  (import "engine" "qjs_new_string" (func $new_string (param i32 i32) (result i32)))
  (import "engine" "qjs_new_uint8_array" (func $new_bytes (param i32 i32) (result i32)))
  (import "engine" "qjs_run_gc" (func $collect))
  (import "engine" "qjs_throw" (func $throw (param i32) (result i32)))
  (import "engine" "JS_GetUint8Array" (func $array_bytes (param i32 i32 i64) (result i32)))

  ;; Written by the linker: calls the import with that index, on the registers.
  (import "linker" "call_import" (func $call_import (param i32)))

  (import "extism:host/env" "alloc" (func $alloc (param i64) (result i64)))
  (import "extism:host/env" "error_set" (func $error_set (param i64)))
  (import "extism:host/env" "load_u8" (func $load_u8 (param i64) (result i32)))
  (import "extism:host/env" "load_u64" (func $load_u64 (param i64) (result i64)))
  (import "extism:host/env" "store_u8" (func $store_u8 (param i64 i32)))
  (import "extism:host/env" "store_u64" (func $store_u64 (param i64 i64)))
  (import "wasi_snapshot_preview1" "clock_time_get" (func $clock_time_get (param i32 i64 i32) (result i32)))
  (import "wasi_snapshot_preview1" "poll_oneoff" (func $poll_oneoff (param i32 i32 i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "random_get" (func $random_get (param i32 i32) (result i32)))

  ;; This stands for the engine's memory. The glue keeps its state at the far end
  ;; of the engine's stack, which the stack limit leaves unused:
  ;;   1008  the box of the first stack overflow's error, or zero
  ;;   1012  the box of the function that tracks rejections
  ;;   1016  not zero when the compiler wants the program interrupted
  ;;   1020  the address of the registers
  ;;   1024  the box of the function that fails a call
  ;;   1028  the box of the function that serves exports
  ;;   1032  eight bytes of scratch, for a length or a time
  ;;   1040  the text below
  ;;   1072  a subscription of WASI to the clock, and at 1120 its event
  (memory 1)
  (data (i32.const 1040) "InternalError: out of memory")

  (func $registers (export "registers") (result i32)
    (i32.load (i32.const 1020)))

  ;; Serves the export with that index. Arguments and result are in the registers.
  (func (export "serve") (param $index i32)
    (if (call $try (i32.load (i32.const 1028)) (call $new_number (f64.convert_i32_u (local.get $index))))
      (then return))
    ;; Only running out of memory gets here: JavaScript cannot catch that.
    (call $collect)
    (if (call $try (i32.load (i32.const 1024)) (call $take_exception))
      (then return))
    (call $release (call $take_exception))
    (call $fail_without_heap))

  ;; Calls a function with one argument, which it frees. Gives 0 if that threw.
  (func $try (param $function i32) (param $argument i32) (result i32)
    (local $this i32) (local $result i32)
    (local.set $this (call $undefined))
    (i32.store (i32.const 1032) (local.get $argument))
    (local.set $result (call $apply (local.get $function) (local.get $this) (i32.const 1) (i32.const 1032)))
    (i32.eqz (call $is_exception (local.get $result)))
    (call $release (local.get $result))
    (call $release (local.get $argument))
    (call $release (local.get $this)))

  (func $fail_without_heap
    (local $block i64)
    (local.set $block (call $alloc (i64.const 28)))
    (if (i64.eqz (local.get $block))
      (then unreachable))
    (call $copy_to_host (local.get $block) (i32.const 1040) (i32.const 28))
    (call $error_set (local.get $block))
    (i64.store (call $registers) (i64.const 1)))

  ;; Each move is a call to the host, so both copies move eight bytes at a time,
  ;; and end with a word that overlaps the one before it.
  (func $copy_to_host (param $to i64) (param $from i32) (param $length i32)
    (local $at i32)
    (if (i32.lt_u (local.get $length) (i32.const 8))
      (then
        (loop $bytes
          (if (i32.eq (local.get $at) (local.get $length))
            (then return))
          (call $store_u8
            (i64.add (local.get $to) (i64.extend_i32_u (local.get $at)))
            (i32.load8_u (i32.add (local.get $from) (local.get $at))))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (br $bytes))))
    (loop $words
      (local.set $at (call $word_at (local.get $at) (local.get $length)))
      (call $store_u64
        (i64.add (local.get $to) (i64.extend_i32_u (local.get $at)))
        (i64.load (i32.add (local.get $from) (local.get $at))))
      (br_if $words (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (local.get $length)))))

  (func $copy_from_host (param $from i64) (param $to i32) (param $length i32)
    (local $at i32)
    (if (i32.lt_u (local.get $length) (i32.const 8))
      (then
        (loop $bytes
          (if (i32.eq (local.get $at) (local.get $length))
            (then return))
          (i32.store8
            (i32.add (local.get $to) (local.get $at))
            (call $load_u8 (i64.add (local.get $from) (i64.extend_i32_u (local.get $at)))))
          (local.set $at (i32.add (local.get $at) (i32.const 1)))
          (br $bytes))))
    (loop $words
      (local.set $at (call $word_at (local.get $at) (local.get $length)))
      (i64.store
        (i32.add (local.get $to) (local.get $at))
        (call $load_u64 (i64.add (local.get $from) (i64.extend_i32_u (local.get $at)))))
      (br_if $words (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (local.get $length)))))

  ;; min(at, length - 8)
  (func $word_at (param $at i32) (param $length i32) (result i32)
    (select
      (local.get $at)
      (local.tee $length (i32.sub (local.get $length) (i32.const 8)))
      (i32.lt_u (local.get $at) (local.get $length))))

  ;; Serves the functions of guest/extism/engine.ts, told apart by their first
  ;; letter. Gives a box, or 0 to throw the pending exception.
  (func (export "host_call")
    (param $name i32) (param $name_length i32) (param $this i32) (param $argc i32) (param $argv i32) (result i32)
    (local $letter i32) (local $first i32) (local $bytes i32) (local $length i32)
    (local.set $letter (i32.load8_u (local.get $name)))
    (if (local.get $argc)
      (then (local.set $first (i32.load (local.get $argv)))))

    (if (i32.eq (local.get $letter) (i32.const 0x63)) ;; call
      (then
        (call $call_import (i32.trunc_f64_u (call $number_of (local.get $first))))
        (return (call $undefined))))
    (if (i32.eq (local.get $letter) (i32.const 0x6a)) ;; job
      (then (return (call $job))))
    (if (i32.eq (local.get $letter) (i32.const 0x69)) ;; isJobPending
      (then (return (call $new_number (f64.convert_i32_s (call $is_job_pending))))))
    (if (i32.eq (local.get $letter) (i32.const 0x6f)) ;; overflow
      (then (return (call $take_overflow))))
    (if (i32.eq (local.get $letter) (i32.const 0x65)) ;; encode
      (then (return (call $encode (local.get $first)))))
    (if (i32.eq (local.get $letter) (i32.const 0x74)) ;; time
      (then
        (drop (call $clock_time_get (i32.const 1) (i64.const 1) (i32.const 1032)))
        (return (call $new_number (f64.convert_i64_u (i64.load (i32.const 1032)))))))
    (if (i32.eq (local.get $letter) (i32.const 0x70)) ;; pause
      (then
        (i32.store (i32.const 1088) (i32.const 1)) ;; the monotonic clock
        (i64.store (i32.const 1096) (i64.trunc_f64_u (call $number_of (local.get $first))))
        (drop (call $poll_oneoff (i32.const 1072) (i32.const 1120) (i32.const 1) (i32.const 1032)))
        (return (call $undefined))))
    (if (i32.eq (local.get $letter) (i32.const 0x67)) ;; gc
      (then
        (call $collect)
        (return (call $new_number (f64.mul (f64.convert_i32_u (memory.size)) (f64.const 65536))))))
    (if (i32.eq (local.get $letter) (i32.const 0x61)) ;; attach
      (then
        (i32.store (i32.const 1020) (call $buffer_bytes (local.get $first) (i32.const 1032)))
        (i32.store (i32.const 1012) (call $keep (i32.load offset=12 (local.get $argv))))
        (i32.store (i32.const 1024) (call $keep (i32.load offset=8 (local.get $argv))))
        (i32.store (i32.const 1028) (call $keep (i32.load offset=4 (local.get $argv))))
        (return (call $undefined))))

    ;; The others take a Uint8Array.
    (local.set $bytes (call $array_bytes (call $context) (i32.const 1032) (i64.load (local.get $first))))
    (if (i32.eqz (local.get $bytes))
      (then (return (i32.const 0))))
    (local.set $length (i32.load (i32.const 1032)))
    (if (i32.eq (local.get $letter) (i32.const 0x62)) ;; bytecode
      (then (return (call $evaluate (local.get $bytes) (local.get $length)))))
    (if (i32.eq (local.get $letter) (i32.const 0x64)) ;; decode
      (then (return (call $new_string (local.get $bytes) (local.get $length)))))
    (if (i32.eq (local.get $letter) (i32.const 0x68)) ;; hash
      (then (call $hash (local.get $bytes) (local.get $length) (local.get $argv))))
    (if (i32.eq (local.get $letter) (i32.const 0x6c)) ;; load
      (then (call $copy_from_host (i64.load (call $registers)) (local.get $bytes) (local.get $length))))
    (if (i32.eq (local.get $letter) (i32.const 0x73)) ;; store
      (then (call $copy_to_host (i64.load (call $registers)) (local.get $bytes) (local.get $length))))
    (if (i32.eq (local.get $letter) (i32.const 0x72)) ;; random
      (then
        ;; Zeros must never pass for random bytes.
        (if (call $random_get (local.get $bytes) (local.get $length))
          (then unreachable))))
    (call $undefined))

  (func $evaluate (param $bytes i32) (param $length i32) (result i32)
    (local $result i32)
    (if (i32.eqz (call $is_exception (local.tee $result (call $eval_bytecode (local.get $bytes) (local.get $length)))))
      (then (return (local.get $result))))
    (call $release (local.get $result))
    (i32.const 0))

  (func $job (result i32)
    (local $ran i32)
    (if (i32.lt_s (local.tee $ran (call $run_job)) (i32.const 0))
      (then (return (i32.const 0))))
    (call $new_number (f64.convert_i32_s (local.get $ran))))

  ;; The linker has the engine call this after it throws a stack overflow.
  (func (export "note_overflow")
    (if (i32.load (i32.const 1008))
      (then return))
    (i32.store (i32.const 1008) (call $take_exception))
    (call $release (call $throw (i32.load (i32.const 1008)))))

  (func $take_overflow (result i32)
    (if (i32.eqz (i32.load (i32.const 1008)))
      (then (return (call $undefined))))
    (i32.load (i32.const 1008))
    (i32.store (i32.const 1008) (i32.const 0)))

  (func $encode (param $text i32) (result i32)
    (local $utf8 i32)
    (if (i32.eqz (local.tee $utf8 (call $utf8_of (local.get $text) (i32.const 1032))))
      (then (return (i32.const 0))))
    (call $new_bytes (local.get $utf8) (i32.load (i32.const 1032)))
    (call $free_utf8 (local.get $utf8)))

  ;; The block functions of FIPS 180-4, with its variable names. A snapshot drops
  ;; static data, so the caller passes a table: round t has its constant at 8t,
  ;; and its word of the message schedule at 640 + 8t.
  (func $hash (param $block i32) (param $length i32) (param $argv i32)
    (local $state i32) (local $table i32) (local $family i32) (local $size i32)
    (local.set $state (call $array_bytes (call $context) (i32.const 1032) (i64.load (i32.load offset=4 (local.get $argv)))))
    (local.set $table (call $array_bytes (call $context) (i32.const 1032) (i64.load (i32.load offset=8 (local.get $argv)))))
    (local.set $family (i32.trunc_f64_u (call $number_of (i32.load offset=12 (local.get $argv)))))
    (local.set $size (select (i32.const 128) (i32.const 64) (i32.eq (local.get $family) (i32.const 512))))
    (loop $blocks
      (if (i32.lt_u (local.get $length) (local.get $size))
        (then return))
      (if (i32.eq (local.get $family) (i32.const 1))
        (then (call $sha1 (local.get $block) (local.get $state) (local.get $table))))
      (if (i32.eq (local.get $family) (i32.const 256))
        (then (call $sha256 (local.get $block) (local.get $state) (local.get $table))))
      (if (i32.eq (local.get $family) (i32.const 512))
        (then (call $sha512 (local.get $block) (local.get $state) (local.get $table))))
      (local.set $block (i32.add (local.get $block) (local.get $size)))
      (local.set $length (i32.sub (local.get $length) (local.get $size)))
      (br $blocks)))

  (func $sha1 (param $block i32) (param $state i32) (param $table i32)
    (local $a i32) (local $b i32) (local $c i32) (local $d i32) (local $e i32) (local $w i32) (local $t i32)
    (local.set $a (call $swap32 (i32.load offset=0 (local.get $state))))
    (local.set $b (call $swap32 (i32.load offset=4 (local.get $state))))
    (local.set $c (call $swap32 (i32.load offset=8 (local.get $state))))
    (local.set $d (call $swap32 (i32.load offset=12 (local.get $state))))
    (local.set $e (call $swap32 (i32.load offset=16 (local.get $state))))
    (loop $rounds
      (local.set $w (if (result i32) (i32.lt_u (local.get $t) (i32.const 16))
        (then (call $swap32 (i32.load (i32.add (local.get $block) (i32.shl (local.get $t) (i32.const 2))))))
        (else
          (i32.xor (i32.load offset=616 (local.get $table)) (i32.load offset=576 (local.get $table)))
          (i32.xor (i32.load offset=528 (local.get $table)) (i32.load offset=512 (local.get $table)))
          (i32.rotl (i32.xor) (i32.const 1)))))
      (i32.store offset=640 (local.get $table) (local.get $w))
      (block $mixed (result i32)
        (if (i32.lt_u (local.get $t) (i32.const 20))
          (then (br $mixed (i32.add (i32.const 0x5a827999)
            (i32.xor (local.get $d) (i32.and (local.get $b) (i32.xor (local.get $c) (local.get $d))))))))
        (if (i32.lt_u (i32.sub (local.get $t) (i32.const 40)) (i32.const 20))
          (then (br $mixed (i32.add (i32.const 0x8f1bbcdc)
            (i32.or (i32.and (local.get $b) (local.get $c)) (i32.and (local.get $d) (i32.or (local.get $b) (local.get $c))))))))
        (i32.add (select (i32.const 0x6ed9eba1) (i32.const 0xca62c1d6) (i32.lt_u (local.get $t) (i32.const 40)))
          (i32.xor (local.get $b) (i32.xor (local.get $c) (local.get $d)))))
      (i32.add (i32.rotl (local.get $a) (i32.const 5)))
      (local.set $w (i32.add (i32.add (local.get $e) (local.get $w))))
      (local.set $e (local.get $d)) (local.set $d (local.get $c))
      (local.set $c (i32.rotl (local.get $b) (i32.const 30)))
      (local.set $b (local.get $a)) (local.set $a (local.get $w))
      (local.set $table (i32.add (local.get $table) (i32.const 8)))
      (br_if $rounds (i32.lt_u (local.tee $t (i32.add (local.get $t) (i32.const 1))) (i32.const 80))))
    (call $add32 (local.get $state) (i32.const 0) (local.get $a))
    (call $add32 (local.get $state) (i32.const 4) (local.get $b))
    (call $add32 (local.get $state) (i32.const 8) (local.get $c))
    (call $add32 (local.get $state) (i32.const 12) (local.get $d))
    (call $add32 (local.get $state) (i32.const 16) (local.get $e)))

  (func $sha256 (param $block i32) (param $state i32) (param $table i32)
    (local $a i32) (local $b i32) (local $c i32) (local $d i32) (local $e i32) (local $f i32) (local $g i32) (local $h i32)
    (local $x i32) (local $y i32) (local $w i32) (local $at i32)
    (local.set $a (call $swap32 (i32.load offset=0 (local.get $state))))
    (local.set $b (call $swap32 (i32.load offset=4 (local.get $state))))
    (local.set $c (call $swap32 (i32.load offset=8 (local.get $state))))
    (local.set $d (call $swap32 (i32.load offset=12 (local.get $state))))
    (local.set $e (call $swap32 (i32.load offset=16 (local.get $state))))
    (local.set $f (call $swap32 (i32.load offset=20 (local.get $state))))
    (local.set $g (call $swap32 (i32.load offset=24 (local.get $state))))
    (local.set $h (call $swap32 (i32.load offset=28 (local.get $state))))
    (local.set $at (local.get $table))
    (loop $rounds
      (if (i32.lt_u (i32.sub (local.get $at) (local.get $table)) (i32.const 128))
        (then
          (local.set $w (call $swap32 (i32.load (local.get $block))))
          (local.set $block (i32.add (local.get $block) (i32.const 4))))
        (else
          (local.set $x (i32.load offset=520 (local.get $at)))
          (local.set $y (i32.load offset=624 (local.get $at)))
          (i32.xor (i32.xor (i32.rotr (local.get $x) (i32.const 7)) (i32.rotr (local.get $x) (i32.const 18))) (i32.shr_u (local.get $x) (i32.const 3)))
          (i32.xor (i32.xor (i32.rotr (local.get $y) (i32.const 17)) (i32.rotr (local.get $y) (i32.const 19))) (i32.shr_u (local.get $y) (i32.const 10)))
          (local.set $w (i32.add (i32.add) (i32.add (i32.load offset=584 (local.get $at)) (i32.load offset=512 (local.get $at)))))))
      (i32.store offset=640 (local.get $at) (local.get $w))
      ;; x and y become the standard's T1 and T2.
      (i32.xor (i32.xor (i32.rotr (local.get $e) (i32.const 6)) (i32.rotr (local.get $e) (i32.const 11))) (i32.rotr (local.get $e) (i32.const 25)))
      (i32.add (i32.xor (local.get $g) (i32.and (local.get $e) (i32.xor (local.get $f) (local.get $g)))))
      (i32.add (i32.load (local.get $at)))
      (local.set $x (i32.add (i32.add (local.get $h) (local.get $w))))
      (i32.xor (i32.xor (i32.rotr (local.get $a) (i32.const 2)) (i32.rotr (local.get $a) (i32.const 13))) (i32.rotr (local.get $a) (i32.const 22)))
      (local.set $y (i32.add (i32.or (i32.and (local.get $a) (local.get $b)) (i32.and (local.get $c) (i32.or (local.get $a) (local.get $b))))))
      (local.set $h (local.get $g)) (local.set $g (local.get $f)) (local.set $f (local.get $e))
      (local.set $e (i32.add (local.get $d) (local.get $x)))
      (local.set $d (local.get $c)) (local.set $c (local.get $b)) (local.set $b (local.get $a))
      (local.set $a (i32.add (local.get $x) (local.get $y)))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br_if $rounds (i32.lt_u (i32.sub (local.get $at) (local.get $table)) (i32.const 512))))
    (call $add32 (local.get $state) (i32.const 0) (local.get $a))
    (call $add32 (local.get $state) (i32.const 4) (local.get $b))
    (call $add32 (local.get $state) (i32.const 8) (local.get $c))
    (call $add32 (local.get $state) (i32.const 12) (local.get $d))
    (call $add32 (local.get $state) (i32.const 16) (local.get $e))
    (call $add32 (local.get $state) (i32.const 20) (local.get $f))
    (call $add32 (local.get $state) (i32.const 24) (local.get $g))
    (call $add32 (local.get $state) (i32.const 28) (local.get $h)))

  (func $sha512 (param $block i32) (param $state i32) (param $table i32)
    (local $a i64) (local $b i64) (local $c i64) (local $d i64) (local $e i64) (local $f i64) (local $g i64) (local $h i64)
    (local $x i64) (local $y i64) (local $w i64) (local $at i32)
    (local.set $a (call $swap64 (i64.load offset=0 (local.get $state))))
    (local.set $b (call $swap64 (i64.load offset=8 (local.get $state))))
    (local.set $c (call $swap64 (i64.load offset=16 (local.get $state))))
    (local.set $d (call $swap64 (i64.load offset=24 (local.get $state))))
    (local.set $e (call $swap64 (i64.load offset=32 (local.get $state))))
    (local.set $f (call $swap64 (i64.load offset=40 (local.get $state))))
    (local.set $g (call $swap64 (i64.load offset=48 (local.get $state))))
    (local.set $h (call $swap64 (i64.load offset=56 (local.get $state))))
    (local.set $at (local.get $table))
    (loop $rounds
      (if (i32.lt_u (i32.sub (local.get $at) (local.get $table)) (i32.const 128))
        (then
          (local.set $w (call $swap64 (i64.load (local.get $block))))
          (local.set $block (i32.add (local.get $block) (i32.const 8))))
        (else
          (local.set $x (i64.load offset=520 (local.get $at)))
          (local.set $y (i64.load offset=624 (local.get $at)))
          (i64.xor (i64.xor (i64.rotr (local.get $x) (i64.const 1)) (i64.rotr (local.get $x) (i64.const 8))) (i64.shr_u (local.get $x) (i64.const 7)))
          (i64.xor (i64.xor (i64.rotr (local.get $y) (i64.const 19)) (i64.rotr (local.get $y) (i64.const 61))) (i64.shr_u (local.get $y) (i64.const 6)))
          (local.set $w (i64.add (i64.add) (i64.add (i64.load offset=584 (local.get $at)) (i64.load offset=512 (local.get $at)))))))
      (i64.store offset=640 (local.get $at) (local.get $w))
      ;; x and y become the standard's T1 and T2.
      (i64.xor (i64.xor (i64.rotr (local.get $e) (i64.const 14)) (i64.rotr (local.get $e) (i64.const 18))) (i64.rotr (local.get $e) (i64.const 41)))
      (i64.add (i64.xor (local.get $g) (i64.and (local.get $e) (i64.xor (local.get $f) (local.get $g)))))
      (i64.add (i64.rotl (i64.load (local.get $at)) (i64.const 32)))
      (local.set $x (i64.add (i64.add (local.get $h) (local.get $w))))
      (i64.xor (i64.xor (i64.rotr (local.get $a) (i64.const 28)) (i64.rotr (local.get $a) (i64.const 34))) (i64.rotr (local.get $a) (i64.const 39)))
      (local.set $y (i64.add (i64.or (i64.and (local.get $a) (local.get $b)) (i64.and (local.get $c) (i64.or (local.get $a) (local.get $b))))))
      (local.set $h (local.get $g)) (local.set $g (local.get $f)) (local.set $f (local.get $e))
      (local.set $e (i64.add (local.get $d) (local.get $x)))
      (local.set $d (local.get $c)) (local.set $c (local.get $b)) (local.set $b (local.get $a))
      (local.set $a (i64.add (local.get $x) (local.get $y)))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br_if $rounds (i32.lt_u (i32.sub (local.get $at) (local.get $table)) (i32.const 640))))
    (call $add64 (local.get $state) (i32.const 0) (local.get $a))
    (call $add64 (local.get $state) (i32.const 8) (local.get $b))
    (call $add64 (local.get $state) (i32.const 16) (local.get $c))
    (call $add64 (local.get $state) (i32.const 24) (local.get $d))
    (call $add64 (local.get $state) (i32.const 32) (local.get $e))
    (call $add64 (local.get $state) (i32.const 40) (local.get $f))
    (call $add64 (local.get $state) (i32.const 48) (local.get $g))
    (call $add64 (local.get $state) (i32.const 56) (local.get $h)))

  ;; These two add to a big-endian word of the state.
  (func $add32 (param $at i32) (param $offset i32) (param $value i32)
    (i32.store (local.tee $at (i32.add (local.get $at) (local.get $offset)))
      (call $swap32 (i32.add (call $swap32 (i32.load (local.get $at))) (local.get $value)))))

  (func $add64 (param $at i32) (param $offset i32) (param $value i64)
    (i64.store (local.tee $at (i32.add (local.get $at) (local.get $offset)))
      (call $swap64 (i64.add (call $swap64 (i64.load (local.get $at))) (local.get $value)))))

  ;; These two reverse the order of a word's bytes.
  (func $swap32 (param $x i32) (result i32)
    (i32.or
      (i32.and (i32.rotl (local.get $x) (i32.const 8)) (i32.const 0x00ff00ff))
      (i32.and (i32.rotr (local.get $x) (i32.const 8)) (i32.const 0xff00ff00))))

  (func $swap64 (param $x i64) (result i64)
    (i64.or
      (i64.shl (i64.extend_i32_u (call $swap32 (i32.wrap_i64 (local.get $x)))) (i64.const 32))
      (i64.extend_i32_u (call $swap32 (i32.wrap_i64 (i64.shr_u (local.get $x) (i64.const 32)))))))

  ;; Local time is UTC.
  (func (export "host_get_timezone_offset") (param i32 i32) (result i32) (i32.const 0))

  ;; The engine asks this only while the program loads.
  (func (export "host_interrupt") (result i32)
    (i32.load (i32.const 1016)))

  ;; The tracker is given the reason only if the promise has no handler.
  (func (export "host_promise_rejection") (param $promise i32) (param $reason i32) (param $handled i32)
    (local $result i32)
    (i32.store (i32.const 1032) (local.get $promise))
    (i32.store (i32.const 1036) (local.get $reason))
    (local.set $result (call $apply
      (i32.load (i32.const 1012))
      (local.get $promise)
      (select (i32.const 1) (i32.const 2) (local.get $handled))
      (i32.const 1032)))
    (if (call $is_exception (local.get $result))
      (then (call $release (call $take_exception))))
    (call $release (local.get $result))
    (call $release (local.get $reason))
    (call $release (local.get $promise)))

  ;; The engine calls these only if asked to, and it never is.
  (func (export "host_module_normalize") (param i32 i32) (result i32) unreachable)
  (func (export "host_module_load") (param i32 i32) (result i32) unreachable))
