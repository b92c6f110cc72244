// What real ESXi refuses and the simulator would accept, and the faults that a test asks for.
package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vim25/methods"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/soap"
	"github.com/vmware/govmomi/vim25/types"
)

var reads = []string{"Retrieve", "Fetch", "Query", "Search", "Log", "CurrentTime", "CreateContainerView", "DestroyView"}

type rules struct{ isFree bool }

func (r rules) handle(ctx *simulator.Context, method *simulator.Method) (mo.Reference, types.BaseMethodFault) {
	isRead := slices.ContainsFunc(reads, func(start string) bool { return strings.HasPrefix(method.Name, start) })
	if !isRead {
		record(method.Name)
	}
	if r.isFree && !isRead {
		return nil, new(types.RestrictedVersion)
	}
	if fault := askedFor(method.Name); fault != nil {
		return nil, fault
	}
	switch request := method.Body.(type) {
	case *types.CloneVM_Task:
		if ctx.Map.IsESX() {
			return nil, new(types.NotSupported)
		}
	case *types.CopyVirtualDisk_Task:
		if ctx.Map.IsVPX() && request.DestSpec != nil {
			return nil, new(types.NotImplemented)
		}
		return nil, lockOn(ctx, request.SourceName)
	case *types.DeleteVirtualDisk_Task:
		return nil, lockOn(ctx, request.Name)
	case *types.DeleteDatastoreFile_Task:
		return nil, lockOn(ctx, request.Name)
	case *types.EagerZeroVirtualDisk_Task:
		return nil, lockOn(ctx, request.Name)
	case *types.ReconfigVM_Task:
		isHardware := request.Spec.NumCPUs != 0 || request.Spec.MemoryMB != 0 || len(request.Spec.DeviceChange) != 0
		if state := ctx.Map.Get(method.This).(*simulator.VirtualMachine).Runtime.PowerState; isHardware && state != "poweredOff" {
			return nil, &types.InvalidPowerState{ExistingState: state}
		}
	}
	return nil, nil
}

// A running machine locks its disks.
func lockOn(ctx *simulator.Context, path string) types.BaseMethodFault {
	for _, each := range ctx.Map.All("VirtualMachine") {
		vm := each.(*simulator.VirtualMachine)
		for _, device := range vm.Config.Hardware.Device {
			disk, isDisk := device.GetVirtualDevice().Backing.(*types.VirtualDiskFlatVer2BackingInfo)
			if isDisk && vm.Runtime.PowerState == "poweredOn" && strings.HasPrefix(disk.FileName+"/", path+"/") {
				return &types.FileLocked{FileFault: types.FileFault{File: path}}
			}
		}
	}
	return nil
}

// The simulator lacks this method, and its disks have no blocks to zero.
type zeroer struct{ *simulator.VirtualDiskManager }

func (z *zeroer) EagerZeroVirtualDiskTask(ctx *simulator.Context, _ *types.EagerZeroVirtualDisk_Task) soap.HasFault {
	task := simulator.CreateTask(z, "eagerZeroVirtualDisk", func(*simulator.Task) (types.AnyType, types.BaseMethodFault) {
		return nil, nil
	})
	return &methods.EagerZeroVirtualDisk_TaskBody{Res: &types.EagerZeroVirtualDisk_TaskResponse{Returnval: task.Run(ctx)}}
}

func askedFor(method string) types.BaseMethodFault {
	text, _ := os.ReadFile("refuse")
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) == 2 && words[0] == method {
			kind, _ := types.TypeFunc()(words[1])
			return reflect.New(kind).Interface().(types.BaseMethodFault)
		}
	}
	return nil
}

func record(call string) {
	file, err := os.OpenFile("calls", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(err)
	defer file.Close()
	fmt.Fprintln(file, call)
}

// The simulator serves files to anybody, and drops the bytes of an import.
func watchFiles(next http.Handler) http.Handler {
	return http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		_, noSession := request.Cookie(soap.SessionCookieName)
		isFile, isImport := strings.HasPrefix(request.URL.Path, "/folder/"), strings.HasPrefix(request.URL.Path, "/nfc/")
		if isFile && request.Method != http.MethodGet {
			record(request.Method)
		}
		switch {
		case isFile && noSession != nil:
			writer.WriteHeader(http.StatusUnauthorized)
		case isImport && askedFor("Upload") != nil:
			writer.WriteHeader(http.StatusInternalServerError)
		case isImport:
			file, err := os.Create("upload")
			check(err)
			defer file.Close()
			request.Body = io.NopCloser(io.TeeReader(request.Body, file))
			next.ServeHTTP(writer, request)
		default:
			next.ServeHTTP(writer, request)
		}
	})
}
