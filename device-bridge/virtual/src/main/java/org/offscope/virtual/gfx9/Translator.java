package org.offscope.virtual.gfx9;

import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.offscope.image.gfx9.Encoding;
import org.offscope.image.gfx9.Instruction;
import org.offscope.image.gfx9.Operand;
import org.offscope.virtual.Fault;
import org.offscope.virtual.exec.Barriers;
import org.offscope.virtual.exec.Code;
import org.offscope.virtual.exec.Frame;
import org.offscope.virtual.exec.FrameUses;
import org.offscope.virtual.exec.Meeting;
import org.offscope.virtual.exec.Operation;
import org.offscope.virtual.exec.Trap;
import org.offscope.virtual.exec.Wave;

/** Makes an operation of each instruction of a function. One that cannot be run says so if it is reached. */
final class Translator {
    /** How far after its atomic the loop of the runtime's own barrier sleeps. */
    private static final int BARRIER_LOOP = 48;

    private static final int DEBUG_TRAP = 3;

    final Operation[] operations;
    final Code.Effect[] effects;

    private final CodeObject image;
    private final Body body;
    private Code.Effect effect = Code.Effect.REGISTERS;

    /** The mode of {@code s_set_gpr_idx_on}, while it lasts. */
    private int indexing;

    /** {@code isInFrame} tells the accesses that no other wave can see. */
    Translator(CodeObject image, Body body, IntPredicate isInFrame) {
        this.image = image;
        this.body = body;
        operations = new Operation[body.size() + 1];
        effects = new Code.Effect[body.size() + 1];
        for (int i = 0; i < body.size(); i++) {
            Instruction each = body.get(i);
            effect = Body.writesExec(each) ? Code.Effect.CONTROL : Code.Effect.REGISTERS;
            try {
                operations[i] = decode(i, each);
            } catch (Trap lack) {
                operations[i] = failing(Fault.Kind.UNSUPPORTED, "the instruction " + each.text());
            }
            effects[i] = effect == Code.Effect.ACCESS && isInFrame.test(i) ? Code.Effect.REGISTERS : effect;
        }
        operations[body.size()] = failing(
                Fault.Kind.TRAP,
                "the function's code ends here, as it does where a compiler takes a path to be impossible");
        effects[body.size()] = Code.Effect.CONTROL;
    }

    private static Operation failing(Fault.Kind kind, String detail) {
        return _ -> {
            throw new Trap(kind, detail);
        };
    }

    private Operation decode(int index, Instruction each) {
        if (Stream.concat(each.targets().stream(), each.sources().stream())
                .anyMatch(operand -> operand.number() + operand.words()
                                > (operand.kind() == Operand.Kind.SCALAR ? Registers.SCC : Registers.FIRST_VECTOR)
                        && Registers.numberOf(operand) >= 0
                        && operand.kind() != Operand.Kind.SPECIAL)) {
            throw Trap.unsupported("");
        }
        return switch (each.encoding()) {
            case SOPP -> control(index, each);
            case SOP1, SOP2, SOPC, SOPK -> scalar(index, each);
            case SMEM -> scalarMemory(each);
            case VOP1, VOP2, VOPC, VOP3, VOP3P -> vector(index, each);
            case DS, FLAT, GLOBAL, SCRATCH, MUBUF -> memory(index, each);
            case OTHER -> throw Trap.unsupported("");
        };
    }

    private Operation vector(int index, Instruction each) {
        if (indexing == 0) {
            return VectorOperations.decode(each, each.targets().size() > 1 && body.isCarryUsed(index));
        } else if (!each.name().equals("v_mov_b32")) {
            throw Trap.unsupported("");
        }
        return LaneOperations.indexedMove(each, indexing == 8);
    }

    private Operation control(int index, Instruction each) {
        int target = body.targetOf(index);
        if (each.name().matches("s_(waitcnt|nop|setprio|icache_inv|sendmsg|set_gpr_idx_off)")) {
            indexing = each.name().endsWith("off") ? 0 : indexing;
            return _ -> {};
        } else if (each.isBranch() && target < 0) {
            throw Trap.unsupported("");
        }
        effect = each.isBranch() ? Code.Effect.CONTROL : Code.Effect.VISIBLE;
        return switch (each.name()) {
            case "s_branch" -> wave -> wave.jump(target);
            case "s_cbranch_execz" -> wave -> wave.jump(wave.mask == 0 ? target : index + 1);
            case "s_cbranch_execnz" -> wave -> wave.jump(wave.mask != 0 ? target : index + 1);
            case "s_cbranch_vccz" -> wave -> wave.jump(Scalar.VCC.read(wave) == 0 ? target : index + 1);
            case "s_cbranch_vccnz" -> wave -> wave.jump(Scalar.VCC.read(wave) != 0 ? target : index + 1);
            case "s_cbranch_scc0" -> wave -> wave.jump(wave.registers[0][Registers.SCC] == 0 ? target : index + 1);
            case "s_cbranch_scc1" -> wave -> wave.jump(wave.registers[0][Registers.SCC] != 0 ? target : index + 1);
            case "s_barrier" -> wave -> wave.await(0, Barriers.EVERYONE, 0, Meeting.NOTHING);
            case "s_endpgm" -> Wave::exit;
            case "s_sleep" -> _ -> {};
            case "s_trap" ->
                each.field(0, 8) == DEBUG_TRAP
                        ? _ -> {}
                        : failing(Fault.Kind.TRAP, "it ran s_trap, as a failed assertion does");
            default -> throw Trap.unsupported("");
        };
    }

    private Operation scalar(int index, Instruction each) {
        return switch (each.name()) {
            case "s_getpc_b64" -> {
                Scalar result = Scalar.of(each.targets().getFirst());
                long next = image.base + each.end();
                yield wave -> result.write(wave, next);
            }
            case "s_swappc_b64" -> call(each);
            case "s_setpc_b64" -> leave(Scalar.of(each.sources().getFirst()), body.targetOf(index));
            case "s_set_gpr_idx_on" -> {
                indexing = each.field(8, 4);
                Scalar value = Scalar.of(each.sources().getFirst());
                yield wave -> wave.registers[0][Registers.INDEX] = value.read(wave);
            }
            default -> ScalarOperations.decode(each);
        };
    }

    private Operation call(Instruction each) {
        Scalar callee = Scalar.of(each.sources().getFirst());
        Scalar link = Scalar.of(each.targets().getFirst());
        long next = image.base + each.end();
        effect = Code.Effect.CONTROL;
        return wave -> {
            image.calledAt(callee.read(wave)).enter(wave);
            link.write(wave, next);
        };
    }

    /** It returns, or else it jumps far, or calls a function in its own place. */
    private Operation leave(Scalar destination, int target) {
        effect = Code.Effect.CONTROL;
        return target >= 0
                ? wave -> wave.jump(target)
                : wave -> {
                    long address = destination.read(wave);
                    Frame own = wave.frame();
                    Frame caller = own.caller();
                    if (caller == null) {
                        throw new Trap(Fault.Kind.WILD_POINTER, "the kernel jumps to 0x" + Long.toHexString(address));
                    }
                    GfxCode next = address == image.base + ((GfxCode) caller.code).body.addressOf(own.callSite() + 1)
                            ? null
                            : image.calledAt(address);
                    if (own.code.symbol().equals(FrameUses.ALLOCATOR)) {
                        caller.kept.put(
                                own.callSite(), wave.registers[Registers.pairOf(Registers.FIRST_VECTOR)].clone());
                    }
                    wave.leave();
                    if (next != null) {
                        next.enter(wave);
                    }
                };
    }

    private Operation scalarMemory(Instruction each) {
        if (each.name().matches("s_mem(real)?time")) {
            Scalar result = Scalar.of(each.targets().getFirst());
            return wave -> result.write(wave, wave.block.tick());
        }
        effect = Code.Effect.ACCESS;
        return each.name().startsWith("s_dcache") ? _ -> {} : MemoryOperations.scalarLoad(each);
    }

    private Operation memory(int index, Instruction each) {
        Optional<AtomicOperations.Atomic> atomic = AtomicOperations.of(each);
        if (each.name().contains("permute")) {
            return LaneOperations.permute(each);
        }
        effect = atomic.isPresent() || each.isCoherent() || each.sources().isEmpty()
                ? Code.Effect.VISIBLE
                : each.encoding() == Encoding.MUBUF || each.encoding() == Encoding.SCRATCH
                        ? Code.Effect.REGISTERS
                        : Code.Effect.ACCESS;
        if (each.name().matches("buffer_(wb|inv).*")) {
            return wave -> Optional.ofNullable(wave.block.observer).ifPresent(observer -> observer.fenced(wave, true));
        } else if (atomic.isEmpty()) {
            Operation access = MemoryOperations.decode(each);
            return each.isCoherent()
                            && body.find(
                                            index,
                                            body.size(),
                                            later -> later.name().equals("s_sendmsg")
                                                    || later.name().equals("s_sleep"))
                                    .isPresent()
                    ? ofHostcall(access)
                    : access;
        }
        Operation update = AtomicOperations.decode(each, atomic.get(), image.hostcalls);
        return each.encoding() == Encoding.DS
                        && body.find(index, BARRIER_LOOP, later -> later.name().equals("s_sleep"))
                                .isPresent()
                ? ofBarrier(update)
                : update;
    }

    /** For an atomic load of code that goes on to wait for the host. */
    private static Operation ofHostcall(Operation load) {
        return wave -> {
            try {
                load.execute(wave);
            } catch (Trap trap) {
                throw trap.isAt(Hostcalls.FIRST_READ)
                        ? new Trap(
                                Fault.Kind.EMPTY_HOSTCALL_SLOT,
                                "it calls the host, as printf does, but the runtime left 0 in the hostcall slot of its arguments, so it read address 0x18")
                        : trap;
            }
        };
    }

    /** Where only some waves are to meet, LLVM's runtime counts them in LDS. The last to arrive puts all earlier accesses in order. */
    private static Operation ofBarrier(Operation arrival) {
        return wave -> {
            arrival.execute(wave);
            if (wave.block.observer != null) {
                wave.block.observer.passedBarrier(wave.block, 1, wave.block.liveWaves());
            }
        };
    }
}
