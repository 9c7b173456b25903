#!/usr/bin/env bash
# Tests the AVX-512 VNNI product on a machine that lacks it, in a few minutes.
#
# Bochs emulates an Ice Lake processor (QEMU has no AVX-512) and boots Debian's Linux, with no
# network device, into internal/kernel's tests. They run twice: as they are, when they must pass,
# and with a fault put into the assembly, when the vnni subtests and no others must fail.
#
# On Debian 12 for amd64, it needs:
#   apt-get install bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=${CALQUE_BENCH_WORK:-$root/bench/.work}/vnni
renice -n 15 $$ >/dev/null || true
mkdir -p "$work"
cd "$work"

fail() {
	echo "vnni.sh: $1; see $work/serial.log and bochs.log" >&2
	exit 1
}

if [[ ! -f vmlinuz ]]; then
	apt-get download busybox-static "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')"
	dpkg-deb --fsys-tarfile busybox-static_*.deb | tar -xO --wildcards '*/bin/busybox' >busybox
	dpkg-deb --fsys-tarfile linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' >vmlinuz.part
	mv vmlinuz.part vmlinuz
	rm ./*.deb
fi

rm -rf initramfs disc serial.log
mkdir initramfs disc

# The fault makes the second panel's sums start from the first one's offsets.
assembly=$root/internal/kernel/int8_vnni_amd64.s
sed 's/OFFSETS_2, right/OFFSETS, right/' "$assembly" >broken.s
echo "{\"Replace\": {\"$assembly\": \"$PWD/broken.s\"}}" >overlay.json
export CGO_ENABLED=0 GOOS=linux GOARCH=amd64
go test -C "$root" -c -ldflags=-s -o "$PWD/initramfs/intact" ./internal/kernel
go test -C "$root" -c -ldflags=-s -o "$PWD/initramfs/broken" -overlay "$PWD/overlay.json" ./internal/kernel

install busybox initramfs/busybox
install /dev/stdin initramfs/init <<'END'
#!/busybox sh
# Under Bochs 2.7, the AVX-512 code of Go's own garbage collector frees live objects.
export GODEBUG=cpu.avx512dq=off
/intact -test.v 2>&1 | /busybox sed 's/^/intact: /'
/broken -test.v -test.run 'Multiply|Products' 2>&1 | /busybox sed 's/^/broken: /'
/busybox sleep 1 # for the serial line to drain
/busybox poweroff -f
END
(cd initramfs && find . | cpio --quiet -o -H newc) >disc/initrd
cp vmlinuz /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc

# Linux is told to ignore features that Bochs 2.7 describes wrongly.
cat >disc/isolinux.cfg <<'END'
default vmlinuz initrd=initrd console=ttyS0,115200 quiet mitigations=off cryptomgr.notests clearcpuid=xsaves,xsavec,pku,fsrm
END
genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat >bochsrc <<'END'
cpu: model=corei7_icelake_u, ips=200000000, reset_on_triple_fault=0
megs: 512
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
display_library: term
sound: driver=dummy
speaker: enabled=0
panic: action=fatal
log: bochs.log
END
# Debian's Bochs starts in its debugger, and counts switching off as a failure.
echo continue >debugger
TERM=vt100 timeout -s KILL 1800 bochs -q -f bochsrc -rc debugger </dev/null >screen.log 2>&1 || true

tr -d '\r' <serial.log | grep -E '^(intact|broken): +(--- |PASS|FAIL)' >results || fail "no test ran"
cat results
grep -q '^intact: PASS' results || fail "the tests fail"
grep -q '^intact: .*PASS: TestMultiply.*/vnni' results || fail "the vnni routines were not chosen"
grep -q '^broken: .*FAIL: .*/vnni' results || fail "the tests miss the fault"
! grep -qE '^broken: .*FAIL: .*/(avx2|plain)' results || fail "the fault fails other routines' tests"
echo "The VNNI product passes, and fails when it is broken."
