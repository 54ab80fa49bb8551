package org.offscope.virtual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Expected values are worked out from the PTX specification. A result is compared in as many digits as are given. */
class InstructionsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            add.s32 %d, 0x7fffffff, 1 => 80000000
            add.sat.s32 %d, 0x7fffffff, 1 => 7fffffff
            add.cc.u32 %a, -1, 1; addc.u32 %d, 5, 0 => 00000006
            add.cc.u64 %a, -1, 1; addc.cc.u64 %a, -1, 0; addc.u32 %d, 0, 0 => 00000001
            sub.cc.u32 %a, 0, 1; subc.u32 %d, 5, 1 => 00000003
            mad.lo.cc.u32 %a, -1, 1, 1; madc.hi.u32 %d, 0x10000, 0x30000, 0 => 00000004
            mul.hi.s32 %d, -2, 3 => ffffffff
            mul.hi.u32 %d, -1, -1 => fffffffe
            mul.hi.u64 %d, -1, 2 => 0000000000000001
            mul.wide.s16 %d, -3, 5 => fffffff1
            mul24.lo.s32 %d, 0xffffff, 2 => fffffffe
            mad.wide.u32 %d, -1, 2, 3 => 0000000200000001
            div.s32 %d, -7, 2 => fffffffd
            div.u64 %d, -1, 2 => 7fffffffffffffff
            rem.s32 %d, -7, 2 => ffffffff
            div.u32 %a, 1, 0; mov.u32 %d, 1 => 01
            min.u32 %d, -1, 1 => 00000001
            min.s32 %d, -1, 1 => ffffffff
            abs.s16 %d, 0xfffe => 0002
            min.relu.s32 %d, -4, 9 => 00000000
            max.relu.s16x2 %d, 0xfffe0003, 0xffff0001 => 00000003
            mov.b16 %a, 0x3fc0; add.rn.f32.bf16 %d, %a, 1.0 => 40200000
            min.f32 %d, 3.0, 2.0, 1.0 => 3f800000
            red.add.f32 [%out], 0f00000001; ld.u32 %d, [%out] => 00000000
            .shared .f32 s; red.shared.add.f32 [s], 0f00000001; ld.shared.u32 %d, [s] => 00000001
            sad.s32 %d, 3, 10, 100 => 0000006b
            dp4a.s32.u32 %d, 0x01ff0203, 0x01020304, 1 => 00000012
            vsub.u32.u32.u32.add %d, 9, 4, 10 => 0000000f
            shl.b32 %d, 1, 32 => 00000000
            shl.b64 %d, 1, 64 => 0000000000000000
            shr.s32 %d, 0x80000000, 99 => ffffffff
            shr.u32 %d, -1, 31 => 00000001
            shf.l.wrap.b32 %d, 0x80000000, 1, 33 => 00000003
            shf.r.clamp.b32 %d, 5, 7, 40 => 00000007
            bfe.s32 %d, 0xf0, 4, 4 => ffffffff
            bfe.u32 %d, 0xabcd, 4, 8 => 000000bc
            bfe.s32 %d, 0x80000000, 40, 2 => ffffffff
            bfi.b32 %d, 0xff, 0x1001, 4, 4 => 000010f1
            bfind.u32 %d, 0x10 => 00000004
            bfind.s32 %d, -1 => ffffffff
            bfind.shiftamt.u32 %d, 1 => 0000001f
            brev.b32 %d, 1 => 80000000
            clz.b32 %d, 0 => 00000020
            popc.b32 %d, -1 => 00000020
            prmt.b32 %d, 0x03020180, 0x07060504, 0x8741 => ff070401
            lop3.b32 %d, 0xf0, 0xcc, 0xaa, 0x96 => 00000096
            cnot.b32 %d, 7 => 00000000
            bmsk.clamp.b32 %d, 4, 3 => 00000070
            szext.wrap.s32 %d, 0x80, 8 => ffffff80
            add.f32 %d, 0f3f800000, 0f33800000 => 3f800000
            add.rp.f32 %d, 0f3f800000, 0f33800000 => 3f800001
            sub.rm.f32 %d, 1.0, 1.0 => 80000000
            mul.rz.f32 %d, 0f7f7fffff, 2.0 => 7f7fffff
            mul.rm.f32 %d, 0f80000001, 0.25 => 80000001
            mul.ftz.f32 %d, 0f80000001, 1.0 => 80000000
            add.sat.f32 %d, 1.5, 2.5e-1 => 3f800000
            fma.rn.f32 %d, 0f3f800001, 0f3f800001, 0fbf800002 => 28800000
            fma.rm.f32 %d, -1.0, 1.0, 0fb0000000 => bf800001
            div.rz.f32 %d, 1.0, 3.0 => 3eaaaaaa
            div.rp.f64 %d, 1.0, 3.0 => 3fd5555555555556
            sqrt.rp.f32 %d, 2.0 => 3fb504f4
            rcp.rn.f64 %d, 4.0 => 3fd0000000000000
            rsqrt.approx.f32 %d, 4.0 => 3f000000
            ex2.approx.ftz.f32 %d, 3.0 => 41000000
            min.f32 %d, 0f7fc00000, 2.0 => 40000000
            max.f32 %d, -0.0, 0.0 => 00000000
            copysign.f32 %d, -1.0, 2.0 => c0000000
            mov.b16 %a, 0x3c00; add.f16 %d, %a, %a => 4000
            mov.b32 %d, 0x40003c00; add.f16x2 %d, %d, %d => 44004000
            mov.b32 %a, 0x4200c000; fma.rn.f16x2 %d, %a, %a, %a => 4a004000
            mov.b32 %a, 0x3c00bc00; neg.f16x2 %d, %a; xor.b32 %d, %d, %a => 80008000
            mov.b32 %a, 0x40003c00; mov.b32 %d, 0x3c004000; set.lt.u32.f16x2 %d, %a, %d => 0000ffff
            cvt.s32.s8 %d, 0x80 => ffffff80
            cvt.u64.u32 %d, -1 => 00000000ffffffff
            cvt.sat.u8.s32 %d, -5 => 00
            cvt.sat.s8.u32 %d, 300 => 7f
            cvt.rni.s32.f32 %d, 2.5 => 00000002
            cvt.rmi.s32.f64 %d, -2.5 => fffffffd
            cvt.rzi.s32.f32 %d, 1e20 => 7fffffff
            cvt.rzi.u32.f32 %d, -3.0 => 00000000
            cvt.rzi.u64.f64 %d, 0d43e0000000000001 => 8000000000000800
            cvt.rzi.s32.f32 %d, 0f7fc00000 => 00000000
            cvt.rn.f32.u64 %d, -1 => 5f800000
            cvt.rz.f32.u32 %d, -1 => 4f7fffff
            cvt.rpi.f32.f32 %d, 1.25 => 40000000
            cvt.rz.f32.f64 %d, 0.1 => 3dcccccc
            cvt.rn.f16.f32 %d, 65520.0 => 7c00
            setp.lt.u32 %p, -1, 1; selp.u32 %d, 1, 2, %p => 02
            setp.lt.s16 %p, 0xffff, 1; selp.u32 %d, 1, 2, %p => 01
            setp.ne.f32 %p, 0f7fc00000, 1.0; selp.u32 %d, 1, 2, %p => 02
            setp.neu.f32 %p, 0f7fc00000, 1.0; selp.u32 %d, 1, 2, %p => 01
            setp.eq.and.s32 %p|%q, 1, 2, !%p; selp.u32 %d, 1, 2, %q => 01
            set.gt.u32.s32 %d, 2, 1 => ffffffff
            set.gt.f32.s32 %d, 2, 1 => 3f800000
            slct.u32.f32 %d, 1, 2, -0.0 => 01
            testp.subnormal.f32 %p, 0f00000001; selp.u32 %d, 1, 2, %p => 01
            mov.b64 %d, {-1, 2} => 00000002ffffffff
            mov.b64 {_, %d}, 0x1122334455667788 => 11223344
            .reg .v2 .u32 %v; mov.v2.u32 %v, {1, 2}; mov.u32 %v.y, 3; mov.b64 %d, %v => 0000000300000001
            st.v4.u16 [%out], {1, 2, 3, 4}; ld.u64 %d, [%out] => 0004000300020001
            st.u8 [%out+1], 0x80; ld.global.nc.s8 %d, [%out+1] => ffffff80
            .shared .u32 s; mov.u32 %a, s; cvt.u64.u32 %a, %a; st.shared.u32 [%a], 7; ld.u32 %d, [s] => 07
            .local .u32 l; cvta.local.u64 %a, l; isspacep.shared %p, %a; selp.u32 %d, 1, 2, %p => 02
            .param .align 8 .b8 s[16]; st.param.u32 [s+6], 0x11223344; ld.param.u16 %d, [s+8] => 1122
            st.u32 [%out], 5; atom.inc.u32 %a, [%out], 5; ld.u32 %d, [%out] => 00000000
            atom.dec.u32 %a, [%out], 9; ld.u32 %d, [%out] => 00000009
            atom.cas.b32 %a, [%out], 0, 4; atom.cas.b32 %a, [%out], 0, 6; ld.u32 %d, [%out] => 04
            .global .u16 h = 7; atom.cas.b32 %a, [h], 7, 0x50009; ld.u32 %d, [h] => 00000009
            red.global.min.s32 [%out], -4; ld.u32 %d, [%out] => fffffffc
            red.add.f32 [%out], 1.5; atom.add.f32 %d, [%out], 1.0 => 3fc00000
            t: .branchtargets x, y; brx.idx 1, t; x: trap; y: mov.u32 %d, 3 => 03
            @%p wgmma.fence.sync.aligned; mov.u32 %d, 3 => 03
            """)
    void oneThread(String statements, String expected) throws IOException {
        String result = "%016x".formatted(new Bench("", statements, 1).results()[0]);

        assertThat(result).endsWith(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            shfl.sync.down.b32 %d, %t, 2, 31, -1 => 3 => 5
            shfl.sync.down.b32 %d, %t, 2, 31, -1 => 31 => 31
            shfl.sync.up.b32 %d, %t, 2, 0, -1 => 33 => 33
            shfl.sync.bfly.b32 %d, %t, 1, 31, -1 => 34 => 35
            shfl.sync.idx.b32 %d, %t, 3, 0x181f, -1 => 13 => 11
            setp.lt.u32 %p, %t, 4; vote.sync.ballot.b32 %d, %p, -1 => 9 => 15
            setp.lt.u32 %p, %t, 3; @%p activemask.b32 %d => 1 => 7
            setp.gt.u32 %p, %t, 1; @%p exit; vote.sync.ballot.b32 %d, 1, -1 => 0 => 3
            shr.u32 %a, %t, 1; match.any.sync.b32 %d, %a, -1 => 2 => 12
            redux.sync.add.u32 %d, %t, -1 => 0 => 496
            and.b32 %a, %t, 1; setp.eq.u32 %p, %a, 0; @%p bra j; add.u32 %a, %a, 1; j: activemask.b32 %d => 1 => -1
            bra l; e: activemask.b32 %d; bra o; l: add.u32 %a, %a, 1; setp.lt.u32 %p, %a, %t; @%p bra l; bra e; o: mov.u32 %a, 0 => 3 => -1
            setp.lt.u32 %p, %t, 40; bar.red.popc.u32 %d, 0, %p => 63 => 40
            .shared .u32 n; red.shared.add.u32 [n], 1; setp.gt.u32 %p, %t, 40; @%p exit; bar.sync 0; ld.shared.u32 %d, [n] => 0 => 64
            .shared .u32 n; and.b32 %a, %t, 1; setp.eq.u32 %p, %a, 0; @%p bra e; bar.sync 0; ld.shared.u32 %d, [n]; bra o; e: red.shared.add.u32 [n], 1; red.shared.add.u32 [n], 1; bar.sync 0; o: mov.u32 %a, 0 => 33 => 64
            setp.lt.u32 %p, %t, 32; @%p bar.sync 1, 64; @!%p bar.arrive 1, 64; mov.u32 %d, %laneid => 37 => 5
            """)
    void twoWarps(String statements, int thread, int expected) throws IOException {
        assertThat((int) new Bench("", statements, 64).results()[thread]).isEqualTo(expected);
    }

    /** The expected text is what glibc's printf gives. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            [%5d] => -42 => [  -42]
            [%-+5d] => 42 => [+42  ]
            [%#010x] => 255 => [0x000000ff]
            [%hhu] => 257 => [1]
            [%llu] => -1 => [18446744073709551615]
            [%.2f] => 0.125 => [0.12]
            [%08.3f] => -2.5 => [-002.500]
            [%e] => 0.0 => [0.000000e+00]
            [%.1E] => 9.96 => [1.0E+01]
            [%g] => 100000.0 => [100000]
            [%g] => 0.00001250 => [1.25e-05]
            [%f%%] => 0d7ff0000000000000 => [inf%]
            """)
    void printf(String format, String argument, String expected) throws IOException {
        String bytes =
                String.join(", ", format.chars().mapToObj(String::valueOf).toList());
        Bench bench = new Bench(
                ".global .b8 f[32] = {" + bytes + "};", "st.b64 [%out], " + argument + "; call vprintf, (f, %out)", 1);

        bench.results();

        assertThat(bench.printed.toString(ISO_8859_1)).isEqualTo(expected);
    }
}
